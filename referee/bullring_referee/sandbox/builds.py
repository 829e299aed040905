"""Sees a build through, and takes its result without trusting it."""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from . import limits
from .guest import Exit, Guest, Program, SandboxError
from .output import ShortLog

_TICK_SECONDS = 0.02
_PATIENCE = 5  # on a busy host, a build may last this many times its allowance


class _Refused(Exception):
    """The build is at fault; the text is for its author."""


def new_log() -> ShortLog:
    return ShortLog(limits.BUILD_LOG_BYTES)


def finish(
    guest: Guest, program: Program, seconds: float, result: Path, output: Path
) -> str | None:
    """Wait for the build, then copy `result` to `output`. Returns the problem, if there is one."""
    try:
        _judge(_wait(guest, seconds), program)
        # Every process of the build is dead by now, so the files cannot change under us.
        entries = _inspect(result)
    except _Refused as refusal:
        return str(refusal)
    try:
        _copy(entries, result, output)
    except OSError as error:
        raise SandboxError(f"The build's result could not be saved: {error}") from error
    return None


def _wait(guest: Guest, seconds: float) -> Exit:
    """Time spent computing or sleeping counts. Time spent waiting for a core does not."""
    deadline = time.monotonic() + _PATIENCE * seconds
    asleep = 0.0
    while (ending := guest.poll()) is None:
        if guest.cpu_seconds() + asleep > seconds or time.monotonic() > deadline:
            raise _Refused(f"The build took longer than the {seconds:g} s allowed.")
        if not guest.is_awake():
            asleep += _TICK_SECONDS
        time.sleep(_TICK_SECONDS)
    return ending


def _judge(ending: Exit, program: Program) -> None:
    if ending.out_of_memory:
        allowed = program.memory_bytes // limits.MB
        raise _Refused(f"The build needed more than the {allowed} MB of memory allowed.")
    if ending.signal is not None:
        raise _Refused(f"The build was ended by signal {ending.signal}.")
    if ending.code != 0:
        raise _Refused(f"The build failed with exit code {ending.code}.")


def _inspect(result: Path) -> dict[Path, int]:
    """The folders and regular files with their modes, parents first."""
    entries = {}
    size = 0
    try:
        for count, (path, facts) in enumerate(_walk(result), start=1):
            if stat.S_ISDIR(facts.st_mode):
                entries[path] = facts.st_mode
            elif stat.S_ISREG(facts.st_mode):
                (result / path).open("rb").close()
                entries[path] = facts.st_mode
                size += facts.st_size  # holes and hard links take their full size in the copy
            _check_limits(path, count, size)
    except (PermissionError, FileNotFoundError):
        raise _Refused("The build left a file or folder that cannot be read.") from None
    return entries


def _walk(top: Path) -> Iterator[tuple[Path, os.stat_result]]:
    folders = [Path()]
    while folders:
        folder = folders.pop()
        with os.scandir(top / folder) as listing:
            for entry in listing:
                yield folder / entry.name, entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(folder / entry.name)


def _check_limits(path: Path, count: int, size: int) -> None:
    if count > limits.BUILD_FILES:
        raise _Refused(f"The build left more than {limits.BUILD_FILES:,} files and folders.")
    if size > limits.BUILD_BYTES:
        raise _Refused(f"The build left more than {limits.BUILD_BYTES // limits.MB} MB of files.")
    if len(os.fsencode(path)) > limits.BUILD_PATH_BYTES:
        raise _Refused(f"The build left a path longer than {limits.BUILD_PATH_BYTES} bytes.")


def _copy(entries: dict[Path, int], result: Path, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for path, mode in entries.items():
        if stat.S_ISDIR(mode):
            (output / path).mkdir(exist_ok=True)
        else:
            shutil.copyfile(result / path, output / path)
        (output / path).chmod(0o755 if stat.S_ISDIR(mode) or mode & stat.S_IXUSR else 0o644)
