"""The line to the shell that waits inside a new sandbox.

Nothing that a bot's author wrote, not even the command, enters the sandbox until the gate opens.
So a failure before that is ours, and any after it is the guest's. If we die first, the shell finds
its input closed and leaves.
"""

import contextlib
import shlex
import socket
import struct
from collections.abc import Iterator

from .layout import BOT, SOURCE, Layout

_SETUP_SECONDS = 60
_CREDENTIALS = struct.Struct("iII")


class Gate:
    def __init__(self) -> None:
        self._ours, self.theirs = socket.socketpair()
        self._ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self._ours.settimeout(_SETUP_SECONDS)
        self._ours.sendall(b"echo >&0\n")

    def wait_for_shell(self) -> int | None:
        """The shell's process id on the host, as the kernel tells it, or None if none came."""
        self.theirs.close()
        try:
            answer, extras, _, _ = self._ours.recvmsg(1, socket.CMSG_SPACE(_CREDENTIALS.size))
        except (ConnectionError, TimeoutError):
            return None
        return int(_CREDENTIALS.unpack(extras[0][2])[0]) if answer else None

    def open(self, layout: Layout) -> None:
        """Have the shell become the guest."""
        # In braces, a script that our death cuts short does not run at all.
        script = "{ " + " && ".join(_steps(layout)) + "; exit; }\n"
        with contextlib.suppress(ConnectionError):  # a vast command can kill the shell
            self._ours.sendall(script.encode(errors="replace"))

    def close(self) -> None:
        self._ours.close()
        self.theirs.close()


def _steps(layout: Layout) -> Iterator[str]:
    yield "umask 022"
    if layout.building:
        yield f"cp -R --preserve=timestamps {SOURCE}/. {BOT} && chmod -R u+w {BOT}"
    yield shlex.join(["export", *map("=".join, layout.environment().items())])
    yield f"exec {shlex.join(layout.program.command)} </dev/null"
