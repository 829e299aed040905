"""Assembles the `bullring` command from its groups, and runs it.

Commands import the other layers only when they run, so that help is quick.
"""

import io
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from bullring_cli.commands import (
    experiments,
    kits,
    local_games,
    online,
    replays,
    servers,
    upkeep,
    worker_tokens,
)
from bullring_cli.errors import CommandError
from bullring_cli.usage_errors import PlainlyWordedGroup

app = typer.Typer(
    cls=PlainlyWordedGroup,
    help="Bot leagues for the card game 6 nimmt!",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in kits, local_games, experiments, replays, online, servers, upkeep:
    app.add_typer(group.app)
app.add_typer(worker_tokens.app, name="worker-token")


def _print_version(asked: bool) -> None:
    if asked:
        # A site's wheel adds a hash of its code, which `doctor` shows.
        print(f"bullring {version('bullring').partition('+')[0]}")
        raise typer.Exit


@app.callback()
def _global_options(
    _: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command, and print a CommandError as a message with no traceback."""
    # Read when grpc is first imported. Its fork handlers can hang a process that starts others.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="bullring")
    except CommandError as error:
        from bullring_referee.text import printable

        sys.exit(f"bullring: {printable(str(error))}")
