"""The system's programs, as recipes use them."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from bullring_referee.runtimes.errors import SetupError
from bullring_referee.runtimes.sources import source

_TAIL_LINES = 20


def find(program: str) -> Path | None:
    found = shutil.which(program)
    return Path(found).resolve() if found else None


def require(present: Mapping[str, object]) -> None:
    """Takes each Debian package's name, with whether we found what it provides."""
    if missing := " ".join(package for package, found in present.items() if not found):
        raise SetupError(
            "some system packages are missing. On Debian or Ubuntu:\n"
            f"  sudo apt install --no-install-recommends {missing}"
        )


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """Returns what the command printed."""
    program = shutil.which(command[0]) or command[0]  # on Windows, npm is npm.cmd
    try:
        done = subprocess.run(
            [program, *command[1:]],
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise SetupError(f"cannot run {command[0]}: {error.strerror}.") from None
    if done.returncode:
        tail = (done.stdout + done.stderr).strip().splitlines()[-_TAIL_LINES:]
        raise SetupError("\n".join([f"{Path(command[0]).name} failed:", *tail]))
    return done.stdout.strip()


def protoc(*options: str) -> None:
    run("protoc", f"-I{source('protos')}", *options, "bullring/v1/player.proto")
