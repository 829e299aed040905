"""`bullring check` runs on this machine the check that the site runs on an upload."""

from dataclasses import replace

from bullring_cli.errors import CommandError
from bullring_cli.playing.bot_arguments import BotSource, read_bot_argument
from bullring_cli.playing.bot_logs import point_at_original_files, with_own_file_name
from bullring_cli.playing.conditions import MatchConditions
from bullring_cli.playing.play import EXIT_INTERRUPTED
from bullring_cli.playing.runnable_bots import prepare_bots
from bullring_cli.stop_signals import on_stop_signals
from bullring_referee.bundles.manifest import DEFAULT_RUNTIME
from bullring_referee.check import check_bot
from bullring_referee.match import MatchCancelled
from bullring_referee.sandbox import SandboxError, probe
from bullring_referee.text import printable

_NO_SANDBOX = (
    "There is no sandbox here, so the bot ran with your own files, network and libraries. "
    "On the site it has only its own files and its runtime."
)


def check(argument: str, conditions: MatchConditions) -> int:
    """Check a bot, in the sandbox if there is one, as the site does. Return the exit code."""
    conditions = replace(conditions, sandbox=probe().available)
    signals: list[int] = []
    source = read_bot_argument(argument, conditions.upload_bytes)
    runtime = source.bundle.manifest.runtime if isinstance(source, BotSource) else DEFAULT_RUNTIME
    with prepare_bots([argument], conditions, measure=False) as [bot]:
        on_stop_signals(signals.append)
        spec = conditions.match_spec(range(1))
        try:
            outcome = check_bot(bot, spec, lambda: bool(signals), runtime)
        except MatchCancelled:
            return EXIT_INTERRUPTED
        except SandboxError as error:
            raise CommandError(f"the bot could not be started: {error}") from None
    print(printable(point_at_original_files(outcome.log, argument, bot)))
    if not conditions.sandbox:
        print(_NO_SANDBOX)
    if outcome.problem:
        print(printable(f"{argument} fails. {with_own_file_name(outcome.problem, argument)}"))
        return 1
    print(printable(f"{argument} passes."))
    return 0
