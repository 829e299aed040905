"""Declares the commands that play many versions of a bot on this machine."""

from typing import Annotated

import typer

from bullring_cli.commands.game_options import (
    Against,
    Bot,
    DecisionMs,
    Jobs,
    Json,
    League,
    MemoryMb,
    Preset,
    Rounds,
    Sandbox,
    Seed,
    above_zero,
)
from bullring_cli.numpy_threads import keep_numpy_to_one_thread

app = typer.Typer()

Minutes = Annotated[
    float | None,
    typer.Option(max=100_000, metavar="M", callback=above_zero, help="Play for at most this long."),
]


@app.command()
def tune(
    bot: Bot,
    ranges: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME=LOW:HIGH...",
            help="A parameter's range: depth=1:8 for whole numbers, risk=0.0:1.5 for real ones.",
        ),
    ],
    against: Against = None,
    games: Annotated[
        int | None,
        typer.Option(
            min=100,
            max=10**9,
            metavar="N",
            help="Play at most N games. [default: 10,000, without --minutes]",
        ),
    ] = None,
    minutes: Minutes = None,
    league: League = None,
    preset: Preset = None,
    decision_ms: DecisionMs = None,
    memory_mb: MemoryMb = None,
    jobs: Jobs = None,
    rounds: Rounds = None,
    seed: Seed = None,
    sandbox: Sandbox = False,
    as_json: Json = False,
) -> None:
    """Search for the best values of a bot's parameters.

    It then compares them with the present values on fresh deals, and prints the lines for
    bot.toml. Ctrl-C prints the best so far.
    """
    keep_numpy_to_one_thread()
    from bullring_cli.playing.conditions import LimitFlags, RuleFlags, conditions_from_flags
    from bullring_cli.tuning import tune

    flags = RuleFlags(league=league, preset=preset, rounds=rounds)
    limits = LimitFlags(decision_ms, memory_mb, jobs)
    players = 1 + len(against) if against else 4
    conditions = conditions_from_flags(players, flags, limits, seed, sandbox=sandbox)
    line_up = conditions.fill_spare_seats([bot, *(against or [])])
    raise typer.Exit(tune.tune(line_up, ranges, conditions, games, minutes, as_json=as_json))


@app.command()
def arena(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...",
            help="A file, a folder, an archive or house:NAME. BOT,NAME=VALUE sets a parameter.",
        ),
    ],
    precision: Annotated[
        float,
        typer.Option(
            min=5,
            metavar="POINTS",
            callback=above_zero,
            help="Play until each rating is known to within this.",
        ),
    ] = 30,
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**9,
            metavar="N",
            help="Play at most N new games. [default: 5,000 for each bot, without --minutes]",
        ),
    ] = None,
    minutes: Minutes = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Forget these bots' kept results first.")
    ] = False,
    league: League = None,
    preset: Preset = None,
    decision_ms: DecisionMs = None,
    memory_mb: MemoryMb = None,
    jobs: Jobs = None,
    rounds: Rounds = None,
    seed: Seed = None,
    sandbox: Sandbox = False,
    as_json: Json = False,
) -> None:
    """Rank any number of bots, as a site would.

    Results are kept by each bot's files and parameters, so adding a version plays only what is
    new. House bots join if there are too few to fill a table.
    """
    keep_numpy_to_one_thread()
    from bullring_cli.arena import arena
    from bullring_cli.playing.conditions import LimitFlags, RuleFlags, conditions_from_flags

    flags = RuleFlags(league=league, preset=preset, rounds=rounds)
    limits = LimitFlags(decision_ms, memory_mb, jobs)
    conditions = conditions_from_flags(4, flags, limits, seed, sandbox=sandbox)
    stop = arena.StoppingRule(precision=precision, games=games, minutes=minutes)
    raise typer.Exit(arena.arena(bots, conditions, stop, fresh=fresh, as_json=as_json))
