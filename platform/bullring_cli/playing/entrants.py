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
from bullring_referee.builds import Workshop
from bullring_referee.match import DebuggedBot, Entrant, LocalBot
from bullring_referee.sandbox import Bare, Bubblewrap, Launcher, default_runtime, probe


@contextmanager
def entrants(bots: Sequence[str], setting: Setting) -> Iterator[list[Entrant]]:
    """Every bot is read before any is built, so that a typing slip is reported at once."""
    sources = {bot: _admitted(bot, setting) for bot in dict.fromkeys(bots)}
    with tempfile.TemporaryDirectory(prefix="bullring-") as folder:
        workshop = Workshop(Path(folder), _launcher(setting.sandbox), default_runtime())
        ready = {bot: _prepare(source, workshop, setting) for bot, source in sources.items()}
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


def _prepare(source: Source | DebuggedBot, workshop: Workshop, setting: Setting) -> Entrant:
    if isinstance(source, DebuggedBot):
        return source
    bot = workshop.prepare(source.bundle.digest, lambda: source.bundle, setting.limits)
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
