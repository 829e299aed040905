"""The changes that have wholly reached this web process, but have not been answered yet.

An upload is judged by when it arrived, so it may be on time and still be in no table.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

_arrivals: list[tuple[str, datetime]] = []


@contextmanager
def holding(path: str, arrived_at: datetime) -> Iterator[None]:
    """Count a request for this path as part of the backlog, until the block ends."""
    _arrivals.append((path, arrived_at))
    try:
        yield
    finally:
        _arrivals.remove((path, arrived_at))


def has_any(*, under: str, before: datetime) -> bool:
    """Tell whether it holds a request that arrived before then, with `under` in its path."""
    return any(under in path and arrived_at < before for path, arrived_at in _arrivals.copy())
