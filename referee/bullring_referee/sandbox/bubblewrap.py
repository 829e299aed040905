"""The launcher for strangers' code."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import psutil

from . import builds
from .bwrap import Bwrap
from .cgroups import Cgroup, Homes, find_homes
from .gate import Gate
from .guest import Build, Guest, Log, Program, SandboxError
from .layout import BOT, Layout
from .output import Output
from .sandboxed import SandboxedGuest


class Bubblewrap:
    """Runs each guest in namespaces of its own, with capped resources. Linux only.

    `hidden` names folders that guests must not see even if they lie under `/usr` or the runtime's
    mounts. `cgroups=False` forces the fallback that hosts without cgroups get.
    """

    def __init__(self, *, hidden: Sequence[Path] = (), cgroups: bool = True) -> None:
        self._hidden = tuple(hidden)
        self._use_cgroups = cgroups

    def start(self, program: Program, log: Log) -> Guest:
        return self._launch(Layout(program, building=False, hidden=self._hidden), log)

    def build(self, program: Program, output: Path, seconds: float) -> Build:
        log = builds.new_log()
        layout = Layout(program, building=True, hidden=self._hidden)
        with contextlib.closing(self._launch(layout, log)) as guest:
            problem = builds.finish(guest, program, seconds, guest.folder(BOT), output)
        return Build(problem, log.text())

    def summary(self) -> str:
        """One line on the guards in force."""
        memory, cpu = self._homes.memory, self._homes.cpu
        guards = [
            "bubblewrap",
            "seccomp",
            f"memory capped by cgroup v{memory.version}" if memory else "memory watched (fallback)",
            f"CPU counted by cgroup v{cpu.version}" if cpu else "CPU sampled (fallback)",
        ]
        if not self._bwrap.can_size_folders:
            guards.append("scratch folders capped only as memory (bwrap before 0.7)")
        return ", ".join(guards)

    @cached_property
    def _bwrap(self) -> Bwrap:
        return Bwrap.find()

    @cached_property
    def _homes(self) -> Homes:
        return find_homes() if self._use_cgroups else Homes()

    def _launch(self, layout: Layout, log: Log) -> SandboxedGuest:
        cleanup = contextlib.ExitStack()
        try:
            with contextlib.ExitStack() as on_failure:
                on_failure.push(cleanup)
                guest = self._set_up(layout, log, cleanup)
                on_failure.pop_all()
        except (OSError, psutil.Error) as error:
            raise SandboxError(f"The sandbox could not be set up: {error}") from error
        return guest

    def _set_up(self, layout: Layout, log: Log, cleanup: contextlib.ExitStack) -> SandboxedGuest:
        bwrap = self._bwrap
        cgroup = Cgroup(self._homes, layout.program.memory_bytes, cleanup)
        with contextlib.closing(Gate()) as gate, contextlib.ExitStack() as our_ends:
            reader, writer = _output_pipe(our_ends)
            process = bwrap.spawn(
                layout,
                stdin=gate.theirs.fileno(),
                output=writer,
                memory_is_capped=self._homes.memory is not None,
            )
            cleanup.callback(_abort, process)
            shell = gate.wait_for_shell()
            if shell is None:
                raise SandboxError(f"The sandbox could not be set up: {_complaint(reader)}")
            cgroup.add(shell)
            init = _settled_init(shell)
            output = Output(os.dup(reader), log)
            guest = SandboxedGuest(layout, process, init, cgroup, output, cleanup)
            gate.open(layout)
        return guest


def _output_pipe(ends: contextlib.ExitStack) -> tuple[int, int]:
    reader, writer = os.pipe()
    ends.callback(os.close, reader)
    ends.callback(os.close, writer)
    os.fchmod(writer, 0o622)  # or a guest that is not our user could not open /dev/stdout
    return reader, writer


def _complaint(pipe: int) -> str:
    os.set_blocking(pipe, False)
    try:
        return os.read(pipe, 2000).decode(errors="replace").strip()
    except BlockingIOError:
        return "bwrap gave no reason."


def _settled_init(shell: int) -> psutil.Process:
    """The sandbox's first process, once it has tied its life to ours and gone to sleep."""
    init = psutil.Process(psutil.Process(shell).ppid())
    while init.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
        time.sleep(0.001)
    return init


def _abort(bwrap: subprocess.Popen[bytes]) -> None:
    if bwrap.poll() is None:
        os.killpg(bwrap.pid, signal.SIGKILL)
        bwrap.wait()
