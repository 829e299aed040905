"""Commands that run bots on this machine."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

BOT_HELP = "A .py file, a folder, an archive, house:NAME or grpc://HOST:PORT."


class DeckName(StrEnum):
    CLASSIC = "classic"
    TACTICS = "tactics"


Sandbox = Annotated[bool, typer.Option("--sandbox", help="Run the bots in the site's sandbox.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Seed = Annotated[
    str | None, typer.Option(metavar="S", help="Any text. The same seed gives the same deals.")
]


@app.command()
def play(
    bots: Annotated[list[str], typer.Argument(metavar="BOT BOT...", help=BOT_HELP)],
    games: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="Games to play.")] = 200,
    rounds: Annotated[
        int | None,
        typer.Option(min=1, max=1000, metavar="N", help="End a game after N rounds, not at 66."),
    ] = None,
    target: Annotated[
        int | None,
        typer.Option(min=1, max=10000, metavar="N", help="End a game at N heads, not at 66."),
    ] = None,
    deck: Annotated[DeckName, typer.Option(help="In tactics, every card is dealt.")] = (
        DeckName.CLASSIC
    ),
    automatic_rows: Annotated[
        bool, typer.Option("--automatic-rows", help="A low card takes the cheapest row.")
    ] = False,
    lenient: Annotated[
        bool, typer.Option("--lenient", help="A bad move costs that move, not the game.")
    ] = False,
    seed: Seed = None,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the games.")] = None,
    sandbox: Sandbox = False,
    as_json: Json = False,
) -> None:
    """Play games between 2 to 10 bots.

    What the bots print goes to standard error. The exit code is 0 if the games were played, with
    faults or without.
    """
    from bullring_cli.playing import play, setting

    rules = setting.make_rules(len(bots), target, rounds, deck, automatic_rows)
    chosen = setting.Setting(rules=rules, lenient=lenient, seed_text=seed, sandbox=sandbox)
    raise typer.Exit(play.play(bots, chosen, games, replay, as_json=as_json))
