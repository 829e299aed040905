"""Bots' logs, made fit for their author's terminal."""

import os
import re
from collections import Counter, defaultdict
from pathlib import Path

from bullring_cli.playing.sources import path_of
from bullring_referee.bundles.manifest import MAIN_FILE
from bullring_referee.match import Entrant, LocalBot
from bullring_referee.match.logs import LOG_BYTES, REFEREE

_PLACE = re.compile(r"^Game \d+, round \d+, turn \d+:$", re.MULTILINE)
_SANDBOX_FOLDER = re.compile(r'(?<=File ")/bot/')


def in_authors_terms(log: str, bot: str, entrant: Entrant) -> str:
    """The bot ran from a copy of its files; name the originals, which an editor can open."""
    path = path_of(bot)
    if path is None or not isinstance(entrant, LocalBot):
        return log
    copy = f"{entrant.program.folder.resolve()}{os.sep}"
    log = _SANDBOX_FOLDER.sub(lambda _: copy, log)
    if path.suffix.lower() != ".py" or path.is_dir():
        return log.replace(copy, f"{path}{os.sep}")
    log = log.replace(copy + MAIN_FILE, str(path)).replace(f"{MAIN_FILE} has ", f"{path.name} has ")
    return log + _hint_at_the_folder(log, path)


def _hint_at_the_folder(log: str, path: Path) -> str:
    missing = re.findall(r"(?:No module named|No such file or directory:) '([^']+)'", log)
    siblings = {name for file in path.parent.iterdir() for name in (file.name, file.stem)}
    if any(Path(name).name in siblings for name in missing):
        return f"{REFEREE}Only {path.name} was given. To bring its other files, give its folder.\n"
    return ""


class LogFilter:
    """Each batch of games starts the bots afresh, and most of what they then say is a repeat."""

    def __init__(self) -> None:
        self._seen: defaultdict[str, set[int]] = defaultdict(set)
        self._remarked: set[str] = set()
        self._shown: Counter[str] = Counter()

    def news(self, bot: str, log: str) -> list[str]:
        if self._shown[bot] > LOG_BYTES:
            return []
        remarks = [line for line in log.splitlines() if line.startswith(REFEREE)]
        lines = [line for line in log.splitlines() if not line.startswith(REFEREE)]
        gist = hash(_PLACE.sub("", "\n".join(lines)))
        if gist in self._seen[bot]:
            lines = []
        self._seen[bot].add(gist)
        if remarks and bot not in self._remarked:
            self._remarked.add(bot)
            lines += remarks
        self._shown[bot] += sum(map(len, lines))
        if self._shown[bot] > LOG_BYTES:
            lines.append(f"[no more is shown: that was over {LOG_BYTES // 1024} KB]")
        return lines
