"""What a sandboxed guest sees, as arguments for bwrap."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import limits
from .guest import Program, Runtime
from .runtime import tuning, with_search_paths

NOBODY = 65534
BOT = "/bot"
SOURCE = "/source"
SOCKET_FOLDER = "/run/bot"
SOCKET_NAME = "socket"
ETC_FILES = {
    "/etc/passwd": f"bot:x:{NOBODY}:{NOBODY}::/tmp:/bin/sh\n",
    "/etc/group": f"bot:x:{NOBODY}:\n",
    "/etc/hosts": "127.0.0.1 localhost bot\n",
}

_BIN = "/runtime/bin"
_PACKAGES = "/runtime/packages"
_USR = Path("/usr")
_SYSTEM = ("bin", "sbin", "lib", "lib32", "lib64")
# The linker's index, and what programs in /usr reach through links into /etc.
_ETC = ("ld.so.cache", "alternatives", "java", "java-*", "crypto-policies")
# Where people keep applications and their settings, in spite of its being /usr.
_PRIVATE = ("/usr/src", "/usr/local/src", "/usr/local/etc", "/usr/local/var")


@dataclass(frozen=True)
class Bind:
    """A host path that the guest may read at `target`."""

    source: Path
    target: str


@dataclass(frozen=True)
class Layout:
    program: Program
    building: bool
    hidden: Sequence[Path]

    def scratch(self) -> dict[str, int]:
        """The only writable folders, with their sizes. They live in memory."""
        sizes = dict.fromkeys(("/tmp", "/dev/shm"), limits.SCRATCH_BYTES)
        if self.building:
            return sizes | dict.fromkeys(("/tmp", BOT), limits.BUILD_BYTES)
        return sizes | {SOCKET_FOLDER: limits.SOCKET_FOLDER_BYTES}

    def bot(self) -> Bind:
        return Bind(self.program.folder.absolute(), SOURCE if self.building else BOT)

    def libraries(self) -> list[Bind]:
        runtime = self.program.runtime
        mounts = [Bind(path, str(path)) for path in runtime.mounts if not _is_system(path)]
        packages = [Bind(path, f"{_PACKAGES}/{name}") for name, path in runtime.packages.items()]
        return mounts + packages

    def environment(self) -> dict[str, str]:
        usual = {
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "HOME": "/tmp",
            "LANG": "C.UTF-8",
            "PYTHONPATH": _PACKAGES,
        }
        own = with_search_paths(usual, self.program.runtime)
        own["PATH"] = f"{_BIN}:{own['PATH']}"
        listen = {} if self.building else {"BULLRING_LISTEN": f"unix:{SOCKET_FOLDER}/{SOCKET_NAME}"}
        return {**own, **tuning(self.program.memory_bytes), **self.program.env, **listen}

    def arguments(self, binds: Sequence[Bind], *, sized: bool) -> Iterator[str]:
        yield from _system()
        yield from ("--proc", "/proc", "--dev", "/dev")
        # Before the binds, because a fresh /tmp would cover a runtime that is kept there.
        for folder, size in self.scratch().items():
            yield from ("--size", str(size)) if sized else ()
            yield from ("--tmpfs", folder)
        for bind in binds:
            yield from ("--ro-bind", str(bind.source), bind.target)
        for name in ("python", "python3"):
            yield from ("--symlink", str(self.program.runtime.python.resolve()), f"{_BIN}/{name}")
        for covered in _covered(self.program.runtime, self.hidden):
            yield from ("--tmpfs", str(covered), "--remount-ro", str(covered))
        # A writable /proc would let the guest rewrite the memory of the sandbox's own init.
        for folder in ("/proc", "/dev", "/"):
            yield from ("--remount-ro", folder)
        yield from ("--chdir", BOT)


def _system() -> Iterator[str]:
    yield from ("--ro-bind", "/usr", "/usr")
    for path in (Path("/", name) for name in _SYSTEM):
        if path.is_symlink():
            yield from ("--symlink", str(path.readlink()), str(path))
        elif path.is_dir():
            yield from ("--ro-bind", str(path), str(path))
    for pattern in _ETC:
        for path in Path("/etc").glob(pattern):
            yield from ("--ro-bind-try", str(path), str(path))


def _is_system(path: Path) -> bool:
    return any(path.is_relative_to(Path("/", name)) for name in ("usr", *_SYSTEM))


def _covered(runtime: Runtime, hidden: Sequence[Path]) -> list[Path]:
    """Folders inside the visible ones that must look empty."""
    visible = [_USR, *runtime.mounts]
    private = {path.resolve() for path in (*hidden, Path(sys.prefix), *map(Path, _PRIVATE))}
    for top in (*visible, _USR / "local"):
        for pattern in ("python3*/*-packages", "lib*/python3*/*-packages"):
            private.update(path for path in top.glob(pattern) if not path.is_symlink())
    needed = [*visible, runtime.python.resolve()]
    own = set(map(Path, runtime.search_paths.get("PYTHONPATH", ())))
    covered = {
        path
        for path in private
        if any(map(path.is_relative_to, visible))
        and not any(other.is_relative_to(path) for other in needed)
        and path.is_dir()
        and path.resolve() not in own
    }
    return sorted(path for path in covered if covered.isdisjoint(path.parents))
