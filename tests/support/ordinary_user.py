"""Runs a command as an ordinary user who can reach this Python and this checkout.

    subprocess.run(as_ordinary_user([sys.executable, "-m", "pytest", ...]))

Root's interpreter often lies under a private home. The command gets a mount namespace in which
each private folder on the way is replaced by an open one holding only what is needed.
"""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

USER = 54321
CHECKOUT = Path(__file__).resolve().parents[2]


def as_ordinary_user(command, reachable=()):
    """The command line to run. It keeps its process id, so signals reach the command itself.

    `reachable` lists more folders to make way to, such as a `tmp_path`. Their own permissions
    still apply: `os.chown(folder, USER, USER)` makes one writable.
    """
    if os.geteuid() != 0:
        return list(command)
    import pytest  # not at the top: this file is also the script, which should start quickly

    for program in ("unshare", "mount", "setpriv"):
        if not shutil.which(program):
            pytest.skip(f"missing program: {program}")
    folders = os.pathsep.join(map(str, [CHECKOUT, sys.prefix, sys.base_prefix, *reachable]))
    return ["unshare", "--mount", sys.executable, "-P", __file__, folders, *map(str, command)]


def _make_way(path, handle):
    """The handle is from before any folder was covered, so it still leads to the real one."""
    for parent in reversed(path.parents):
        parent.mkdir(exist_ok=True)
        if not parent.stat().st_mode & stat.S_IXOTH:
            _mount("-t", "tmpfs", "-o", "mode=755", "tmpfs", parent)
    path.mkdir(exist_ok=True)
    if not os.path.samestat(path.stat(), os.fstat(handle)):
        _mount("--no-canonicalize", "--bind", f"/proc/{os.getpid()}/fd/{handle}", path)


def _mount(*arguments):
    subprocess.run(["mount", "--no-mtab", *arguments], check=True)


def _main(folders, *command):
    os.umask(0o022)
    paths = sorted({Path(folder).resolve() for folder in folders.split(os.pathsep)})
    for path, handle in [(path, os.open(path, os.O_PATH)) for path in paths]:
        _make_way(path, handle)
    os.environ.update(HOME="/tmp", USER="ordinary", LOGNAME="ordinary", TMPDIR="/tmp")
    drop = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups", "--pdeathsig=KILL"]
    os.execvp("setpriv", [*drop, *command])


if __name__ == "__main__":
    _main(*sys.argv[1:])
