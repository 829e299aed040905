"""Standard error while games run: a progress bar, and what the bots print."""

from collections.abc import Sequence
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from bullring_cli.playing.bot_logs import LogFilter, in_authors_terms
from bullring_referee.match import Entrant, MatchOutcome
from bullring_referee.text import printable


class Meter:
    def __init__(self, games: int | None) -> None:
        self._console = Console(stderr=True)
        self._bar = Progress(
            BarColumn(),
            MofNCompleteColumn(),
            "games",
            TimeElapsedColumn(),
            "{task.description}",
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("", total=games)
        self._filter = LogFilter()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def advance(self, games: int, remark: str = "") -> None:
        self._bar.update(self._task, advance=games, description=remark)

    def show_logs(
        self, bots: Sequence[str], line_up: Sequence[Entrant], outcome: MatchOutcome
    ) -> None:
        for bot, entrant, seat in zip(bots, line_up, outcome.seats, strict=True):
            if lines := self._filter.news(bot, in_authors_terms(seat.log, bot, entrant)):
                text = "\n".join(f"{bot} | {line}" for line in lines)
                self._console.out(printable(text), highlight=False)
