"""Declares the commands that read replays and rounds."""

from pathlib import Path
from typing import Annotated

import typer

from bullring_cli.commands.game_options import Json
from bullring_cli.numpy_threads import keep_numpy_to_one_thread

app = typer.Typer()

Replay = Annotated[Path, typer.Argument(metavar="FILE", help="A replay, or - for standard input.")]


@app.command()
def view(
    file: Replay,
    html: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Write a page that works offline, and open nothing."),
    ] = None,
    game: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Show only this game, with its analysis."),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The page's language, en or uk, if not your system's."),
    ] = None,
) -> None:
    """Watch a replay in your browser."""
    keep_numpy_to_one_thread()
    from bullring_cli import viewing

    viewing.view(file, html, game, language)


@app.command()
def stats(
    file: Replay,
    sample: Annotated[
        int | None,
        typer.Option(
            metavar="ROUNDS",
            min=1,
            help="Analyse at most this many rounds of each seat. [default: 240 over all seats]",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show where each seat's heads went, and its costliest decisions."""
    keep_numpy_to_one_thread()
    from bullring_cli import stats

    stats.stats(file, sample, as_json=as_json)


@app.command()
def verify(file: Replay) -> None:
    """Referee a replay again.

    The exit code is 1, with the place named, if it is illegal, inconsistent or cut off.
    """
    from bullring_cli import replay_files

    replay_files.verify(file)


@app.command()
def export(file: Replay) -> None:
    """Print a replay's rounds as JSON Lines."""
    from bullring_cli import replay_files

    replay_files.export(file)


@app.command()
def score(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="JSON Lines, or - for standard input.")
    ],
) -> None:
    """Resolve rounds given as JSON Lines.

    Each line is {"rows": [4 cards], "hands": [[10 cards], ...], "turns": [{"cards": [one a seat],
    "row_choice": null or 0-3}, ...]}. It is printed with "rows_after" and "penalties_after" in
    each turn. The exit code is 1, with the place named, if a round is impossible or the values
    given for those two are wrong.
    """
    from bullring_cli import scoring

    raise typer.Exit(scoring.score(file))
