"""Plays a series of matches on all cores, and yields their outcomes in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from multiprocessing.synchronize import Event
from typing import Self

from bullring_cli.errors import CommandError
from bullring_cli.machine import cores, on_signals
from bullring_referee.limits import MAX_TABLES
from bullring_referee.match import Entrant, MatchCancelled, MatchOutcome, MatchSpec, play_match
from bullring_referee.sandbox import SandboxError

Fixture = tuple[MatchSpec, Sequence[Entrant]]

_FIRST_TABLES = 25
_stop: Event


def split(games: int) -> Iterator[range]:
    """Tables for each match: a few at first, for an early result, and then more, for speed.

    It ignores the number of cores, so that even a bot with state across tables repeats its games.
    """
    largest = min(MAX_TABLES, max(_FIRST_TABLES, games // 8))
    done = 0
    while done < games:
        size = min(max(_FIRST_TABLES, done), largest, games - done)
        yield range(done, done + size)
        done += size


class MatchPool:
    """Ctrl-C ends `play` early, after the matches that are complete, and sets `interrupted`."""

    def __init__(self, *, parallel: bool) -> None:
        context = multiprocessing.get_context("spawn")
        self._size = cores() if parallel else 1
        self._stop = context.Event()
        self._pool = ProcessPoolExecutor(self._size, context, _set_up, (self._stop,))
        self.interrupted = False

    def __enter__(self) -> Self:
        on_signals(lambda _: setattr(self, "interrupted", True))
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)

    def play(self, fixtures: Iterable[Fixture]) -> Iterator[MatchOutcome]:
        # Only a few are submitted at a time, so that memory does not grow with the series.
        waiting = (self._pool.submit(_play, *fixture) for fixture in fixtures)
        running = deque(islice(waiting, 2 * self._size))
        while running and not self.interrupted:
            if wait([running[0]], timeout=0.1).done and not self.interrupted:
                outcome = _result(running.popleft())
                running.extend(islice(waiting, 1))
                yield outcome


def _result(future: Future[MatchOutcome]) -> MatchOutcome:
    try:
        return future.result()
    except SandboxError as error:
        raise CommandError(f"the bots could not be started: {error}") from None
    except BrokenProcessPool:
        raise CommandError("a referee process was killed, perhaps for lack of memory") from None


def _set_up(stop: Event) -> None:
    global _stop
    _stop = stop
    # A handler and not SIG_IGN, which the bots would inherit.
    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _play(spec: MatchSpec, entrants: Sequence[Entrant]) -> MatchOutcome:
    if _stop.is_set():
        raise MatchCancelled
    return play_match(spec, entrants, cancelled=_stop.is_set)
