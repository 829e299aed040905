"""Bots' logs, made fit for their author's terminal."""

import os
import re
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

from bullring_cli.playing.sources import path_of
from bullring_referee.bundles.manifest import MAIN_FILE
from bullring_referee.match import Entrant, LocalBot
from bullring_referee.match.logs import LOG_BYTES, REFEREE

_MOST_FILES = 5000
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
        hint = _hint_at_left_out_files(log, path, entrant.program.folder)
        return log.replace(copy, f"{path}{os.sep}") + hint
    log = log.replace(copy + MAIN_FILE, str(path)).replace(f"{MAIN_FILE} has ", f"{path.name} has ")
    return log + _hint_at_the_folder(log, path)


def _hint_at_the_folder(log: str, path: Path) -> str:
    modules = {name.rpartition(".")[2] for name in re.findall(r"No module named '([^']+)'", log)}
    others = [file for file in path.parent.iterdir() if file != path]
    if any(file.stem in modules or _is_missed(file, log) for file in others):
        return f"{REFEREE}Only {path.name} was given. To bring its other files, give its folder.\n"
    return ""


def _hint_at_left_out_files(log: str, folder: Path, copy: Path) -> str:
    if "FileNotFoundError" not in log or not folder.is_dir():
        return ""
    for file in islice(folder.rglob("*"), _MOST_FILES):
        if _is_missed(file, log) and not (copy / file.relative_to(folder)).exists():
            return f"{REFEREE}{file} is not among the bot's files. Does a .gitignore name it?\n"
    return ""


def _is_missed(file: Path, log: str) -> bool:
    name = rf"(?<![\w.-]){re.escape(file.name)}(?![\w-])"
    return re.search(rf"^FileNotFoundError.*{name}", log, re.MULTILINE) is not None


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
