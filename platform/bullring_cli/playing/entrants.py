"""From a BOT on the command line to a bot that can take a seat."""

import difflib
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bullring_cli.errors import CommandError
from bullring_cli.playing.setting import Setting
from bullring_referee import house
from bullring_referee.builds import Workshop
from bullring_referee.bundles import Bundle, BundleError, read_path
from bullring_referee.match import Entrant, RemoteBot
from bullring_referee.sandbox import Bare, Bubblewrap, Launcher, default_runtime, probe

_REMOTE = re.compile(r"grpc://(?P<address>(?:[\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5})/?")


@contextmanager
def entrants(bots: Sequence[str], setting: Setting) -> Iterator[list[Entrant]]:
    """Every bot is read before any is built, so that a typing slip is reported at once."""
    sources = {bot: _source(bot) for bot in bots}
    with tempfile.TemporaryDirectory(prefix="bullring-") as folder:
        workshop = Workshop(Path(folder), _launcher(setting.sandbox), default_runtime())
        ready = {
            bot: source
            if isinstance(source, RemoteBot)
            else workshop.prepare(source.digest, lambda: source, setting.limits)  # noqa: B023
            for bot, source in sources.items()
        }
        yield [ready[bot] for bot in bots]


def read_bundle(bot: str) -> Bundle:
    try:
        if bot.startswith("house:"):
            return house.house_bundle(bot.removeprefix("house:"))
        if not bot or not Path(bot).exists():
            close = difflib.get_close_matches(bot, house.NAMES, n=1)
            hint = f" Did you mean house:{close[0]}?" if close else ""
            raise BundleError(f"There is no such file or folder.{hint}")
        return read_path(Path(bot))
    except (BundleError, OSError) as error:
        raise CommandError(f"{bot}: {error}") from None


def _source(bot: str) -> Bundle | RemoteBot:
    if not bot.startswith("grpc://"):
        return read_bundle(bot)
    if not (found := _REMOTE.fullmatch(bot)):
        raise CommandError(f"{bot}: give a running bot as grpc://HOST:PORT")
    return RemoteBot(found["address"], timed=False)


def _launcher(sandbox: bool) -> Launcher:
    if not sandbox:
        return Bare()
    isolation = probe()
    if not isolation.available:
        raise CommandError(f"there is no sandbox here. {isolation.problem} {isolation.fix}")
    return Bubblewrap()
