"""The thread that watches the bots while the match loop is blocked in a call."""

import threading
from collections.abc import Callable, Sequence
from typing import Self

from bullring_referee.match.faults import MatchCancelled
from bullring_referee.match.links import Link

LOOK_SECONDS = 0.05


class Watchdog:
    def __init__(self, links: Sequence[Link], cancelled: Callable[[], bool]) -> None:
        self._links, self._cancelled = links, cancelled
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)
        self._failure: Exception | None = None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def check(self) -> None:
        """Raise what stopped the match, so that the interrupted bots are not blamed for it."""
        if self._failure:
            raise self._failure

    def _watch(self) -> None:
        try:
            while not self._done.wait(LOOK_SECONDS):
                if self._cancelled():
                    raise MatchCancelled
                for link in self._links:
                    link.inspect()
        except Exception as error:
            self._failure = error
            for link in self._links:
                link.interrupt()
