"""What must be true before a server starts. Each failure is one clear line."""

import errno
import logging
import os
import socket
import sys
import tempfile
from pathlib import Path

from bullring_cli.errors import CommandError
from bullring_referee import log_lines


def free_port(host: str, port: int) -> int:
    """The port itself if it is free; for 0, any that is."""
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        if sys.platform != "win32":
            # Connections that linger after a restart do not make a port busy.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CommandError(
                    f"port {port} is busy. Stop what uses it, or choose another with --port."
                ) from None
            raise CommandError(f"cannot listen on {host}, port {port}: {error.strerror}.") from None
        return int(probe.getsockname()[1])


def writable_folder(path: Path, flag: str) -> Path:
    """Make the folder, for this user alone, if it is not there. Returns its absolute path."""
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=path):
            return path.resolve()
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise CommandError(
            f"cannot write in the folder {path}: {reason}. Choose another with {flag}."
        ) from None


def start_logging() -> None:
    level = _one_of("BULLRING_LOG_LEVEL", log_lines.LEVELS, "info")
    _one_of("BULLRING_LOG_FORMAT", log_lines.FORMATS, "text")
    handler = logging.StreamHandler()
    handler.setFormatter(log_lines.formatter())
    logging.basicConfig(handlers=[handler])
    for package in "bullring_referee", "bullring_site":
        logging.getLogger(package).setLevel(level.upper())


def _one_of(variable: str, choices: tuple[str, ...], default: str) -> str:
    value = os.environ.get(variable, "").strip().lower() or default
    if value not in choices:
        raise CommandError(f"{variable} must be one of: {', '.join(choices)}.")
    return value
