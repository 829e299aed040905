"""The files of a folder that belong to its bot."""

import re
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from bullring_referee.bundles.errors import BundleError
from bullring_referee.bundles.manifest import MAIN_FILE, NAME
from bullring_referee.bundles.normalising import is_litter
from bullring_referee.text import encoding_of

_Rules = tuple[tuple[Path, GitIgnoreSpec], ...]
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def kept_paths(root: Path) -> Iterator[Path]:
    """All but folders, litter, virtual environments and what its `.gitignore` files name.

    Those above the folder are not read: the same folder must be the same bot wherever it is.
    """
    waiting: list[tuple[Path, _Rules]] = [(root, ())]
    while waiting:
        folder, rules = waiting.pop()
        rules = (*_rules_of(folder), *rules)
        for path in sorted(folder.iterdir()):
            name = path.relative_to(root).as_posix()
            if is_litter(name):
                continue
            if _is_ignored(path, rules):
                if name in (MAIN_FILE, NAME):
                    raise BundleError(f".gitignore leaves out {name}. Add the line !{name} to it.")
                continue
            if path.is_dir() and any((path / mark).exists() for mark in _ENVIRONMENT_MARKS):
                continue
            if path.is_dir() and not path.is_symlink():
                waiting.append((path, rules))
            else:
                yield path


def _rules_of(folder: Path) -> _Rules:
    file = folder / ".gitignore"
    if not file.is_file():
        return ()
    content = file.read_bytes()
    lines = content.decode(encoding_of(content), errors="replace").splitlines()
    return ((folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines))),)


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read, such as `build\\`."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _is_ignored(path: Path, rules: _Rules) -> bool:
    """The nearest `.gitignore` that has a view decides."""
    for folder, spec in rules:
        name = path.relative_to(folder).as_posix() + ("/" if path.is_dir() else "")
        if (verdict := spec.check_file(name).include) is not None:
            return verdict
    return False
