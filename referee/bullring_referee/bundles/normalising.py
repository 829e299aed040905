"""Makes the same bot the same files, whichever system packed it."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath

from bullring_referee.bundles.errors import BundleError
from bullring_referee.text import encoding_of

_LITTER = {
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
    *(".git", ".hg", ".svn", ".idea", ".vscode", ".ipynb_checkpoints"),
    *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".venv"),
}
# Only source code: a data file's bytes may matter exactly as they are.
_SOURCE_SUFFIXES = {
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".java", ".go", ".rs", ".sh"),
    *(".c", ".cc", ".cpp", ".h", ".hpp", ".toml", ".proto", ".md"),
}
_MAX_PATH_BYTES = 240


def is_litter(path: str) -> bool:
    return any(part in _LITTER or part.startswith("._") for part in path.split("/"))


def normalise(entries: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for name, content in entries:
        path = _clean_path(name)
        if path in files:
            raise BundleError(f"The archive holds {path!r} twice.")
        files[path] = _clean_source(content) if _is_source(path, content) else content
    if not files:
        raise BundleError("There are no files in it.")
    folders = {str(parent) for path in files for parent in PurePosixPath(path).parents}
    if clashes := folders & files.keys():
        raise BundleError(f"{min(clashes)!r} is both a file and a folder.")
    return _unwrap(files)


def _clean_path(name: str) -> str:
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or ".." in parts or re.match(r"[A-Za-z]:", name):
        raise BundleError(f"{name!r} lies outside the bot's folder. Pack it with relative paths.")
    if not parts or re.search("[\x00-\x1f\x7f\ud800-\udfff]", name):
        raise BundleError(f"{name!r} is not a usable file name. Rename the file.")
    path = unicodedata.normalize("NFC", "/".join(parts))
    if len(path.encode()) > _MAX_PATH_BYTES:
        raise BundleError(f"The path {path[:40]!r}… is over the limit of {_MAX_PATH_BYTES} bytes.")
    return path


def _is_source(path: str, content: bytes) -> bool:
    file = PurePosixPath(path)
    if file.suffix:
        return file.suffix.lower() in _SOURCE_SUFFIXES
    return file.name.lower() == "makefile" or content.startswith(b"#!/")


def _clean_source(content: bytes) -> bytes:
    """Without a byte order mark, in UTF-8 if it had one, and with LF line ends."""
    if (encoding := encoding_of(content)) != "utf-8":
        try:
            content = content.decode(encoding).encode()
        except UnicodeError:
            return content
    if b"\0" in content:
        return content
    return re.sub(rb"\r+\n", b"\n", content) if b"\n" in content else content.replace(b"\r", b"\n")


def _unwrap(files: dict[str, bytes]) -> dict[str, bytes]:
    """Drop the folders that hold everything else."""
    while all("/" in path for path in files) and len({p.split("/")[0] for p in files}) == 1:
        files = {path.split("/", 1)[1]: content for path, content in files.items()}
    return files
