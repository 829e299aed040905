"""How root hands a sandbox to an ordinary user.

Inside a sandbox that root starts, the guest is still root to the host's files and limits. So bwrap
is run as `nobody`, who may be unable to reach the interpreter or the bot. The calling thread moves
to a mount namespace of its own and offers them there; on the host, nothing changes.
"""

import ctypes
import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from .layout import NOBODY, Bind

SETPRIV_ARGUMENTS = (f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--")

# Every host has this folder, and neither bwrap nor this thread needs what it holds.
_SHELF = Path("/sys")
_CLONE_NEWNS = 0x20000
_MS_BIND, _MS_REC, _MS_SLAVE = 0x1000, 0x4000, 0x80000


def put_within_reach(bot: Bind, libraries: Sequence[Bind]) -> list[Bind]:
    """Return the same binds from places open to all. This thread keeps the altered mounts."""
    _check(_libc().unshare(_CLONE_NEWNS), "unshare the mount namespace")
    _mount("none", Path("/"), flags=_MS_REC | _MS_SLAVE)
    os.umask(0o022)  # since the unshare, this too belongs to the thread
    _mount("tmpfs", _SHELF, kind=b"tmpfs", options=b"mode=755")
    offered = []
    for number, bind in enumerate([*libraries, bot]):
        place = _SHELF / str(number)
        if bind is bot and not _is_public(bind.source):
            _copy_for_all(bind.source, place)
        else:
            _bind(bind.source, place)
        offered.append(Bind(place, bind.target))
    return offered


def _is_public(folder: Path) -> bool:
    """Whether others may read and run all that the owner may."""
    modes = (path.lstat().st_mode for path in _everything(folder.resolve()))
    return all(mode & stat.S_IROTH and (mode & 0o001 or not mode & 0o100) for mode in modes)


def _copy_for_all(folder: Path, copy: Path) -> None:
    shutil.copytree(folder, copy, symlinks=True)
    for path in _everything(copy):
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644)


def _everything(folder: Path) -> Iterator[Path]:
    yield folder
    for parent, folders, files in os.walk(folder):
        yield from (Path(parent, name) for name in folders + files)


def _bind(source: Path, place: Path) -> None:
    if source.is_dir():
        place.mkdir()
    else:
        place.touch()
    _mount(str(source), place, flags=_MS_BIND | _MS_REC)


def _mount(
    source: str, target: Path, *, flags: int = 0, kind: bytes = b"", options: bytes = b""
) -> None:
    paths = os.fsencode(source), os.fsencode(target)
    _check(_libc().mount(*paths, kind, ctypes.c_ulong(flags), options), f"mount {source}")


def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _check(result: int, action: str) -> None:
    if result != 0:
        code = ctypes.get_errno()
        raise OSError(code, f"root could not {action}: {os.strerror(code)}")
