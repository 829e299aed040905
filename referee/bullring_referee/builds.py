"""From a bundle to a bot that can take a seat."""

import functools
import json
import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from bullring_referee import build_steps, runtimes
from bullring_referee.build_cache import BuildCache, Built, touch
from bullring_referee.bundles import Bundle, Manifest
from bullring_referee.bundles.manifest import CODINGAME, DEFAULT_RUNTIME
from bullring_referee.limits import BUILD_MEMORY_BYTES, BUILD_SECONDS, MEGABYTE, Limits
from bullring_referee.match import LineBot, LocalBot, RunnableBot, lines
from bullring_referee.match.stand_ins import BrokenBuild
from bullring_referee.sandbox import Build, Guest, Launcher, Log, Program, Runtime

CACHE_BYTES = 4096 * MEGABYTE
# A build can fail for the host's reasons, such as a stall, so in the end it gets another try.
_BROKEN_SECONDS = 3600
# Otherwise the order of a Python set, and so a game, could differ from run to run.
_REPEATABLE = {"PYTHONHASHSEED": "0"}
# -P keeps a bot's own random.py or queue.py from replacing what the SDK imports.
SERVE_PYTHON_BOT = ("python", "-P", "-m", "bullring")


def user_cache(*, sandboxed: bool) -> Path:
    """The folder for this user's local builds. What was built with no sandbox is kept apart."""
    builds = platformdirs.user_cache_path("bullring", appauthor=False) / "builds"
    builds.mkdir(mode=0o700, parents=True, exist_ok=True)
    return builds / ("sandboxed" if sandboxed else "bare")


class Builder:
    """Builds each version once for each state of its runtime, in a folder that others may share.

    `default` stands in for the runtime `python`.
    """

    def __init__(
        self,
        folder: Path,
        launcher: Launcher,
        default: Runtime | None = None,
        *,
        max_bytes: int = CACHE_BYTES,
    ) -> None:
        self._cache = BuildCache(folder, max_bytes)
        self._launcher, self._default = launcher, default
        self._opened_at = time.time()

    def prepare(self, digest: str, fetch: Callable[[], Bundle], limits: Limits) -> RunnableBot:
        """`fetch` is called only if this version has to be built. Raises MissingRuntime."""
        fetch = functools.cache(fetch)
        with self._cache.lock(digest):
            runtime = self._runtime(self._cache.runtime_of(digest) or fetch().manifest.runtime)
            entry = self._cache.entry(digest, runtimes.state(runtime))
            built = self._cache.read(entry)
            if is_new := built is None or self._deserves_another_try(built):
                built = self._install(fetch(), runtime, entry)
            touch(entry)
        if is_new:
            self._cache.trim()
        assert built
        if built.problem:
            problem = f"{built.problem} {built.likely_start_problem}".strip()
            return BrokenBuild(problem, built.log, entry / "source")
        program = Program(entry / "bot", built.command, runtime, limits.memory_bytes, built.env)
        kind = LineBot if built.protocol == CODINGAME else LocalBot
        return kind(_Touching(self._launcher, entry), program, built.likely_start_problem)

    def _runtime(self, name: str) -> Runtime:
        return self._default if self._default and name == DEFAULT_RUNTIME else runtimes.load(name)

    def _deserves_another_try(self, built: Built) -> bool:
        """Whoever runs a command again, or restarts a worker, may have mended the machine."""
        believed_since = max(self._opened_at, time.time() - _BROKEN_SECONDS)
        return bool(built.problem) and built.made_at < believed_since

    def _install(self, bundle: Bundle, runtime: Runtime, entry: Path) -> Built:
        manifest = bundle.manifest
        self._cache.clear(entry)
        build = self._build(bundle, runtime, entry)
        if not build.problem:
            build_steps.offer_packages_to_es_modules(bundle, runtime, entry / "bot")
        built = Built(
            runtime=manifest.runtime,
            command=_command(manifest),
            env={"BULLRING_PARAMETERS": json.dumps(manifest.parameters), **_REPEATABLE},
            protocol=manifest.protocol,
            likely_start_problem=_likely_start_problem(bundle),
            problem=build.problem,
            log=build.log if build.problem else "",
        )
        self._cache.seal(entry, built)
        return built

    def _build(self, bundle: Bundle, runtime: Runtime, entry: Path) -> Build:
        if not (command := bundle.manifest.build):
            bundle.extract(entry / "bot")
            return Build(None, "")
        bundle.extract(source := entry / "source")
        program = Program(source, _shell(command), runtime, BUILD_MEMORY_BYTES)
        build = self._launcher.build(program, entry / "bot", BUILD_SECONDS)
        if not build.problem:  # or else a hint is worked out from the source
            shutil.rmtree(source, ignore_errors=True)
        return build


@dataclass(frozen=True)
class _Touching:
    """Marks a cache's entry as used at each match, however long ago it was prepared."""

    launcher: Launcher
    entry: Path

    def start(self, program: Program, log: Log) -> Guest:
        touch(self.entry)
        return self.launcher.start(program, log)

    def build(self, program: Program, output: Path, seconds: float) -> Build:
        return self.launcher.build(program, output, seconds)


def _likely_start_problem(bundle: Bundle) -> str:
    is_unsaid = bundle.manifest.protocol != CODINGAME and lines.looks_like_line_bot(bundle.files)
    return lines.SETTING_IS_MISSING if is_unsaid else ""


def _command(manifest: Manifest) -> list[str]:
    if manifest.run and manifest.protocol == CODINGAME:
        return lines.adapter_command(_shell(manifest.run))
    if manifest.run:
        return _shell(manifest.run)
    assert manifest.entry
    return [*SERVE_PYTHON_BOT, manifest.entry]


def _shell(command: str) -> list[str]:
    """Commands are written for a site's `sh`, so Windows uses one too if it has one."""
    if sys.platform != "win32":
        return ["sh", "-c", command]
    sh = shutil.which("sh")
    return [sh, "-c", command] if sh else ["cmd", "/c", command]
