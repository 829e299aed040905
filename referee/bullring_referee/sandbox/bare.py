"""The launcher for one's own bots, on any operating system."""

import contextlib
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import builds
from .guest import Build, Guest, Log, Program, Runtime, SandboxError
from .runtime import base_interpreter, default_runtime, tuning, with_search_paths
from .unconfined import Address, BareGuest, detached, target

_SECRETS = ("DATABASE_URL", "BROKER_URL")
_LONGEST_SOCKET_PATH = 100  # macOS allows 103 bytes, Linux 107


class Bare:
    """Runs guests as ordinary child processes, with all of the caller's rights.

    `loopback=True` has bots listen on a TCP port, as they must on Windows.
    """

    def __init__(self, *, loopback: bool = sys.platform == "win32") -> None:
        self._loopback = loopback

    def start(self, program: Program, log: Log) -> Guest:
        with _setting_up() as cleanup:
            scratch = _new_scratch(cleanup)
            address = self._choose_address(scratch)
            env = _environment(program, scratch) | {"BULLRING_LISTEN": target(address)}
            return _launch(program, program.folder, env, address, log, scratch, cleanup)

    def build(self, program: Program, output: Path, seconds: float) -> Build:
        log = builds.new_log()
        with _setting_up() as cleanup:
            scratch = _new_scratch(cleanup)
            copy = _writable_copy(program.folder, scratch / "bot")
            env = _environment(program, scratch)
            guest = _launch(program, copy, env, None, log, scratch, cleanup)
        with contextlib.closing(guest):
            problem = builds.finish(guest, program, seconds, copy, output)
        return Build(problem, log.text())

    def _choose_address(self, scratch: Path) -> Address:
        if not self._loopback:
            return str(scratch / "socket")
        with socket.create_server(("127.0.0.1", 0)) as placeholder:
            return "127.0.0.1", placeholder.getsockname()[1]


@contextlib.contextmanager
def _setting_up() -> Iterator[contextlib.ExitStack]:
    try:
        with contextlib.ExitStack() as cleanup:
            yield cleanup
    except OSError as error:
        raise SandboxError(f"The bot's process could not be set up: {error}") from error


def _new_scratch(cleanup: contextlib.ExitStack) -> Path:
    longest = len(os.fsencode(tempfile.gettempdir())) + len("/bullring-12345678/socket")
    parent = "/tmp" if longest > _LONGEST_SOCKET_PATH and sys.platform != "win32" else None
    folder = tempfile.TemporaryDirectory(prefix="bullring-", dir=parent, ignore_cleanup_errors=True)
    return Path(cleanup.enter_context(folder))


def _writable_copy(folder: Path, copy: Path) -> Path:
    shutil.copytree(folder, copy, symlinks=True)
    for path in (copy, *copy.rglob("*")):
        if not path.is_symlink():
            path.chmod(path.stat().st_mode | 0o200)
    return copy


def _environment(program: Program, scratch: Path) -> dict[str, str]:
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("BULLRING_") and name not in _SECRETS
    }
    env = with_search_paths(env, program.runtime)
    _prepend(env, "PATH", _offer_python(_interpreter(program.runtime), scratch))
    if packages := _offer_packages(program.runtime, scratch):
        _prepend(env, "PYTHONPATH", packages)
    return {**env, **tuning(program.memory_bytes), **program.env}


def _prepend(env: dict[str, str], name: str, folder: Path) -> None:
    env[name] = os.pathsep.join(filter(None, [str(folder), env.get(name)]))


def _interpreter(runtime: Runtime) -> Path:
    """Our own interpreter is run through its virtual environment, for the author's libraries."""
    return Path(sys.executable) if runtime.python == base_interpreter() else runtime.python


def _offer_python(python: Path, scratch: Path) -> Path:
    """A folder in which a shell finds the interpreter."""
    if sys.platform == "win32":
        return python.parent
    (folder := scratch / "bin").mkdir()
    for name in ("python", "python3"):
        # Through a link, Python would not find its virtual environment.
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.quote(str(python))} "$@"\n')
        (folder / name).chmod(0o755)
    return folder


def _offer_packages(runtime: Runtime, scratch: Path) -> Path | None:
    """A folder of those packages that the interpreter does not have by itself."""
    own = default_runtime().packages if runtime.python == base_interpreter() else {}
    extra = {name: path for name, path in runtime.packages.items() if own.get(name) != path}
    for name, path in extra.items():
        place = scratch / "packages" / name
        place.parent.mkdir(parents=True, exist_ok=True)
        try:
            place.symlink_to(path.absolute(), target_is_directory=path.is_dir())
        except OSError:  # links are a privilege on Windows
            (shutil.copytree if path.is_dir() else shutil.copy)(path, place)
    return scratch / "packages" if extra else None


def _launch(
    program: Program,
    folder: Path,
    env: dict[str, str],
    address: Address | None,
    log: Log,
    scratch: Path,
    cleanup: contextlib.ExitStack,
) -> Guest:
    if not folder.is_dir():
        raise SandboxError(f"The bot's folder {folder} does not exist.")
    command = list(program.command)
    if command[:1] == ["python"]:
        command[0] = str(_interpreter(program.runtime))
    elif command and sys.platform == "win32" and (folder / command[0]).is_file():
        command[0] = str(folder.absolute() / command[0])  # Windows would look in our own folder
    reader, writer = os.pipe()
    cleanup.callback(os.close, reader)
    try:
        process = _spawn(command, folder, env, writer)
    finally:
        os.close(writer)
    return BareGuest(process, program.memory_bytes, address, scratch, reader, log, cleanup)


def _spawn(
    command: list[str], folder: Path, env: dict[str, str], output: int
) -> subprocess.Popen[bytes]:
    streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
    try:
        return detached(command or [""], cwd=folder, env=env, **streams)
    except (OSError, ValueError) as error:
        # A command that cannot run is the guest's failure, and ends as it would in a shell.
        complain = "import sys; print(sys.argv[1]); sys.exit(127)"
        message = f"Cannot run {''.join(command[:1])!a}: {getattr(error, 'strerror', error)}"[:500]
        return detached([sys.executable, "-IS", "-Xutf8", "-c", complain, message], **streams)
