"""From the BOTs on the command line to bots that can take a seat."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bullring_cli.errors import CommandError
from bullring_cli.playing.setting import Setting
from bullring_cli.playing.sources import Source, read_source
from bullring_referee.builds import Workshop, user_cache
from bullring_referee.match import DebuggedBot, Entrant, LocalBot
from bullring_referee.runtimes import MissingRuntime
from bullring_referee.sandbox import Bare, Bubblewrap, Launcher, SandboxError, probe


@contextmanager
def entrants(bots: Sequence[str], setting: Setting) -> Iterator[list[Entrant]]:
    """Every bot is read before any is built, so that a typing slip is reported at once."""
    sources = {bot: _admitted(bot, setting) for bot in dict.fromkeys(bots)}
    launcher = _launcher(setting.sandbox)
    # Only builds are worth keeping, and a Python bot that writes to its folder starts afresh.
    with tempfile.TemporaryDirectory(prefix="bullring-") as scratch:
        ready = {
            bot: _prepare(source, Path(scratch), launcher, setting)
            for bot, source in sources.items()
        }
        yield [ready[bot] for bot in bots]


def is_debugged(line_up: Sequence[Entrant]) -> bool:
    return any(isinstance(bot, DebuggedBot) for bot in line_up)


def _admitted(bot: str, setting: Setting) -> Source | DebuggedBot:
    source = read_source(bot, setting.upload_bytes)
    if isinstance(source, Source) and source.path and setting.runtimes is not None:
        runtime = source.bundle.manifest.runtime
        if runtime not in setting.runtimes:
            taken = ", ".join(setting.runtimes)
            raise CommandError(f"{bot}: the league does not take the runtime {runtime}: {taken}.")
    return source


def _prepare(
    source: Source | DebuggedBot, scratch: Path, launcher: Launcher, setting: Setting
) -> Entrant:
    if isinstance(source, DebuggedBot):
        return source
    bundle = source.bundle
    try:
        folder = user_cache(sandboxed=setting.sandbox) if bundle.manifest.build else scratch
        bot = Workshop(folder, launcher).prepare(bundle.digest, lambda: bundle, setting.limits)
    except (MissingRuntime, SandboxError, OSError) as error:
        raise CommandError(str(error)) from None
    if not isinstance(bot, LocalBot):
        return bot
    env = {**bot.program.env, "BULLRING_PARAMETERS": json.dumps(source.parameters)}
    return replace(bot, program=replace(bot.program, env=env))


def _launcher(sandbox: bool) -> Launcher:
    if not sandbox:
        return Bare()
    isolation = probe()
    if not isolation.available:
        raise CommandError(f"there is no sandbox here. {isolation.problem} {isolation.fix}")
    return Bubblewrap()
