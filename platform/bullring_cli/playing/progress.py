"""Standard error while games run: a progress bar, and what the bots print."""

from collections import Counter
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from bullring_referee.match.logs import LOG_BYTES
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
        self._shown: Counter[str] = Counter()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def advance(self, games: int, remark: str = "") -> None:
        self._bar.update(self._task, advance=games, description=remark)

    def show_log(self, bot: str, log: str) -> None:
        if not log or self._shown[bot] > LOG_BYTES:
            return
        self._shown[bot] += len(log)
        lines = log.splitlines()
        if self._shown[bot] > LOG_BYTES:
            lines.append(f"[no more is shown: that was over {LOG_BYTES // 1024} KB]")
        self._console.out(
            "\n".join(printable(f"{bot} | {line}") for line in lines), highlight=False
        )
