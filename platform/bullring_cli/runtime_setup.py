"""`runtime add`, `list` and `remove`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from bullring_cli.errors import CommandError
from bullring_referee import runtimes
from bullring_referee.runtimes import store
from bullring_referee.text import printable


def add(name: str, requirements: Path | None, python: str | None) -> None:
    print(printable(f"Setting up the runtime {name}, which can take a while."), flush=True)
    with _explaining():
        _describe(name, runtimes.add(name, requirements=requirements, python=python))


def show() -> None:
    for name, contents in runtimes.installed().items():
        _describe(name, contents)
    for name, problem in runtimes.broken().items():
        print(printable(f"{name} (broken)\n  {problem}"))


def remove(name: str) -> None:
    with _explaining():
        runtimes.remove(name)
    print(f"Removed the runtime {name}.")


def _describe(name: str, contents: list[str]) -> None:
    record = store.read(name)
    heading = f"{name} ({record.folder if record else 'built in'})"
    print(printable("\n  ".join([heading, *contents])))


@contextlib.contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except runtimes.SetupError as error:
        raise CommandError(str(error)) from None
