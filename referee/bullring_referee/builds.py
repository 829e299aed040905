"""From a bundle to a bot that can take a seat."""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bullring_referee.bundles import Bundle, Manifest
from bullring_referee.limits import BUILD_MEMORY_BYTES, BUILD_SECONDS, Limits
from bullring_referee.match import Entrant, LocalBot
from bullring_referee.match.stand_ins import BrokenBuild
from bullring_referee.sandbox import Launcher, Program, Runtime

_COMMAND = "command.json"
# Otherwise the order of a Python set, and so a game, could differ from run to run.
_REPEATABLE = {"PYTHONHASHSEED": "0"}


class Workshop:
    """Unpacks and builds each version once, in a folder that several processes may share."""

    def __init__(self, folder: Path, launcher: Launcher, runtime: Runtime) -> None:
        self._folder, self._launcher, self._runtime = folder, launcher, runtime

    def prepare(self, digest: str, fetch: Callable[[], Bundle], limits: Limits) -> Entrant:
        """`fetch` is called only if this version is not here yet."""
        home = self._folder / digest
        if not home.is_dir() and (broken := self._install(fetch(), home)):
            return broken
        os.utime(home)
        command, env = json.loads((home / _COMMAND).read_bytes())
        program = Program(home / "bot", command, self._runtime, limits.memory_bytes, env)
        return LocalBot(self._launcher, program)

    def _install(self, bundle: Bundle, home: Path) -> BrokenBuild | None:
        manifest = bundle.manifest
        self._folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._folder, prefix=".new-") as scratch:
            source, staged = Path(scratch, "source"), Path(scratch, "staged")
            bundle.extract(source)
            staged.mkdir()
            if manifest.build:
                program = Program(source, _shell(manifest.build), self._runtime, BUILD_MEMORY_BYTES)
                build = self._launcher.build(program, staged / "bot", BUILD_SECONDS)
                if build.problem:
                    return BrokenBuild(build.problem, build.log)
            else:
                source.rename(staged / "bot")
            env = {"BULLRING_PARAMETERS": json.dumps(manifest.parameters), **_REPEATABLE}
            (staged / _COMMAND).write_text(json.dumps([_command(manifest), env]))
            # Losing the race to another slot is as good as winning it.
            with suppress(OSError):
                staged.rename(home)
        return None


def _command(manifest: Manifest) -> list[str]:
    if manifest.run:
        return _shell(manifest.run)
    assert manifest.entry
    # -P keeps a bot's own random.py or queue.py from replacing what the SDK imports.
    return ["python", "-P", "-m", "bullring", manifest.entry]


def _shell(command: str) -> list[str]:
    return ["cmd", "/c", command] if sys.platform == "win32" else ["sh", "-c", command]
