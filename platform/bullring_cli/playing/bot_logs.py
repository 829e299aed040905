"""Makes a bot's log fit for its author's terminal, with their own paths and without repeats."""

import functools
import os
import re
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

from bullring_cli.playing.bot_arguments import local_path
from bullring_referee.bundles import BundleError
from bullring_referee.bundles.ignoring import kept_paths
from bullring_referee.kits import kit_of
from bullring_referee.match import LocalBot, RunnableBot
from bullring_referee.match.logs import LOG_BYTES, REFEREE

_MAX_FILES_SEARCHED = 5000
_TURN_HEADING = re.compile(r"^Game \d+, round \d+, turn \d+:$", re.MULTILINE)
_FILE_IS_MISSING = re.compile(r"(?:FileNotFoundE|NoSuchFileException|ENOENT:).*")
_SANDBOX_FOLDER = re.compile(r'(?<=File ")/bot/')
_NAME_OF_A_LONE_FILE = re.compile(r"(?<=\()bot\.\w+(?=, line \d)|\bbot\.py(?= has )")


def point_at_original_files(log: str, argument: str, bot: RunnableBot) -> str:
    """Rewrite the log's paths to name the author's own files, which an editor can open.

    The bot ran from a copy. If it failed for want of a file that was not copied, a hint is added.
    """
    path = local_path(argument)
    if path is None or not isinstance(bot, LocalBot):
        return log
    copy = f"{bot.program.folder.resolve()}{os.sep}"
    log = _SANDBOX_FOLDER.sub(lambda _: copy, log)
    if path.is_dir() or not kit_of(path.name):
        copied_file = re.compile(rf"""{re.escape(copy)}([^"':\n]*)""")
        originals = {name: str(_original(name, path)) for name in set(copied_file.findall(log))}
        hint = _hint_at_left_out_files(log, path)
        return copied_file.sub(lambda found: originals[found[1]], log) + hint
    log = re.sub(rf"{re.escape(copy)}bot\.(py|m?js)\b", lambda _: str(path), log)
    return with_own_file_name(log, argument) + _hint_at_the_folder(log, path)


def with_own_file_name(text: str, argument: str) -> str:
    """Call a lone source file by its author's name for it, and not by the one that it ran under."""
    path = local_path(argument)
    if path is None or path.is_dir() or not kit_of(path.name):
        return text
    return _NAME_OF_A_LONE_FILE.sub(lambda _: path.name, text)


def _original(name: str, folder: Path) -> Path:
    """The bot's top may be a subfolder of the folder that was given."""
    if not folder.is_dir() or os.path.lexists(folder / name):
        return folder / name
    ending = Path(name).parts
    namesakes = (file for file in _own_files(folder) if file.parts[-len(ending) :] == ending)
    return next(namesakes, folder / name)


@functools.cache
def _own_files(folder: Path) -> list[Path]:
    try:
        return list(kept_paths(folder))
    except (BundleError, OSError):  # the folder has changed since it was read
        return []


def _hint_at_the_folder(log: str, path: Path) -> str:
    modules = {name.rpartition(".")[2] for name in re.findall(r"No module named '([^']+)'", log)}
    others = [file for file in path.parent.iterdir() if file != path]
    if any(file.stem in modules or _is_reported_missing(file, log) for file in others):
        return f"{REFEREE}Only {path.name} was given. To bring its other files, give its folder.\n"
    return ""


def _hint_at_left_out_files(log: str, folder: Path) -> str:
    if not _FILE_IS_MISSING.search(log) or not folder.is_dir():
        return ""
    for file in islice(folder.rglob("*"), _MAX_FILES_SEARCHED):
        if _is_reported_missing(file, log) and file.is_file() and file not in _own_files(folder):
            return f"{REFEREE}{file} is not among the bot's files. Does a .gitignore name it?\n"
    return ""


def _is_reported_missing(file: Path, log: str) -> bool:
    name = rf"(?<![\w.-]){re.escape(file.name)}(?![\w-])"
    return any(re.search(name, error) for error in _FILE_IS_MISSING.findall(log))


class RepeatFilter:
    """A filter that drops what a bot has already said in an earlier match.

    Each match starts the bots afresh, and most of what they then say is a repeat.
    """

    def __init__(self) -> None:
        self._seen_fingerprints: defaultdict[str, set[int]] = defaultdict(set)
        self._had_remarks: set[str] = set()
        self._shown_length: Counter[str] = Counter()

    def unseen_lines(self, argument: str, log: str) -> list[str]:
        """Return the lines of this match's log that are worth showing, up to a cap for each bot."""
        if self._shown_length[argument] > LOG_BYTES:
            return []
        remarks = [line for line in log.splitlines() if line.startswith(REFEREE)]
        lines = [line for line in log.splitlines() if not line.startswith(REFEREE)]
        fingerprint = hash(_TURN_HEADING.sub("", "\n".join(lines)))
        if fingerprint in self._seen_fingerprints[argument]:
            lines = []
        self._seen_fingerprints[argument].add(fingerprint)
        if remarks and argument not in self._had_remarks:
            self._had_remarks.add(argument)
            lines += remarks
        self._shown_length[argument] += sum(map(len, lines))
        if self._shown_length[argument] > LOG_BYTES:
            lines.append(f"[no more is shown: that was over {LOG_BYTES // 1024} KB]")
        return lines
