"""Starts small guests, and waits for them without guessing how long they take."""

import contextlib
import os
import secrets
import shutil
import textwrap
import time

import psutil
import pytest

from bullring_referee.sandbox import Program, default_runtime

MB = 1 << 20
LISTEN = """
import os, socket, time
path = os.environ["BULLRING_LISTEN"].removeprefix("unix:")
server = socket.socket(socket.AF_UNIX)
"""


class Log:
    def __init__(self):
        self.data = bytearray()

    def write(self, data):
        self.data += data

    @property
    def text(self):
        return self.data.decode()


class Harness:
    """One launcher and one bot folder. Whatever it starts is closed when the test ends."""

    def __init__(self, launcher, folder, guests):
        self.launcher = launcher
        self.folder = folder
        self._guests = guests

    def program(self, command, memory=256 * MB, runtime=None, env=None):
        return Program(self.folder, command, runtime or default_runtime(), memory, env or {})

    def start(self, command, **options):
        log = Log()
        guest = self.launcher.start(self.program(command, **options), log)
        self._guests.callback(guest.close)
        return guest, log

    def start_until(self, word, command, **options):
        guest, log = self.start(command, **options)
        until(lambda: word in log.text or guest.poll())
        assert guest.poll() is None, log.text
        return guest, log

    def run(self, command, **options):
        """How it ended, and what it printed."""
        guest, log = self.start(command, **options)
        ending = until(guest.poll)
        guest.close()
        return ending, log.text

    def output(self, command, **options):
        ending, text = self.run(command, **options)
        assert ending.code == 0, text
        return text.strip()

    def succeeds(self, command, **options):
        return self.run(command, **options)[0].code == 0

    def build(self, command, seconds=60, **options):
        output = self.folder.with_name("built")
        return self.launcher.build(self.program(command, **options), output, seconds), output


def python(*parts):
    return ["python", "-c", "\n".join(map(textwrap.dedent, parts))]


def sh(script):
    return ["sh", "-c", script]


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


def require(*programs):
    """Guests find only the system's programs, whatever else is on our PATH."""
    for program in programs:
        if not shutil.which(program, path="/usr/local/bin:/usr/bin:/bin"):
            pytest.skip(f"missing program: {program}")


def require_bwrap():
    if not shutil.which("bwrap"):
        pytest.skip("missing program: bwrap")


def fake_bwrap(folder, monkeypatch, script):
    """Put a shell script in bwrap's place. `$real` in it is the real one."""
    fake = folder / "bwrap"
    fake.write_text(f"#!/bin/bash\nreal={shutil.which('bwrap')}\n{textwrap.dedent(script)}")
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")


class Sleepers:
    """A `sleep` command that can be told from every other on the host."""

    def __init__(self):
        self._seconds = f"120.{secrets.randbelow(10**9)}"
        self.command = f"sleep {self._seconds}"

    def alive(self):
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process.name() == "sleep" and process.cmdline()[1:] == [self._seconds]:
                    found.append(process)
        return found
