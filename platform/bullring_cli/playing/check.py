"""`check`."""

from dataclasses import replace

from bullring_cli.errors import CommandError
from bullring_cli.machine import on_signals
from bullring_cli.playing.bot_logs import in_authors_terms
from bullring_cli.playing.entrants import entrants
from bullring_cli.playing.play import INTERRUPTED
from bullring_cli.playing.setting import Setting
from bullring_cli.playing.sources import Source, read_source
from bullring_referee.bundles.manifest import DEFAULT_RUNTIME
from bullring_referee.check import check_bot
from bullring_referee.match import MatchCancelled
from bullring_referee.sandbox import SandboxError, probe
from bullring_referee.text import printable

_NO_SANDBOX = (
    "There is no sandbox here, so the bot ran with your own files, network and libraries. "
    "On the site it has only its own files and its runtime."
)


def check(bot: str, setting: Setting) -> int:
    """In the sandbox if there is one, as on the site. Returns the exit code."""
    setting = replace(setting, sandbox=probe().available)
    signals: list[int] = []
    source = read_source(bot, setting.upload_bytes)
    runtime = source.bundle.manifest.runtime if isinstance(source, Source) else DEFAULT_RUNTIME
    with entrants([bot], setting) as [entrant]:
        on_signals(signals.append)
        try:
            outcome = check_bot(entrant, setting.spec(range(1)), lambda: bool(signals), runtime)
        except MatchCancelled:
            return INTERRUPTED
        except SandboxError as error:
            raise CommandError(f"the bot could not be started: {error}") from None
    print(printable(in_authors_terms(outcome.log, bot, entrant)))
    if not setting.sandbox:
        print(_NO_SANDBOX)
    print(printable(f"{bot} fails. {outcome.problem}" if outcome.problem else f"{bot} passes."))
    return 1 if outcome.problem else 0
