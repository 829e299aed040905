"""Declares the commands that run bots on this machine."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bullring_cli.commands.game_options import (
    BOT_HELP,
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

app = typer.Typer()


class DeckName(StrEnum):
    CLASSIC = "classic"
    TACTICS = "tactics"


Target = Annotated[
    int | None,
    typer.Option(min=1, max=10000, metavar="N", help="End a game at N heads, not at 66."),
]
Deck = Annotated[DeckName | None, typer.Option(help="In tactics, every card is dealt.")]
AutomaticRows = Annotated[
    bool, typer.Option("--automatic-rows", help="A low card takes the cheapest row.")
]
Lenient = Annotated[
    bool, typer.Option("--lenient", help="A bad move costs that move, not the game.")
]
Number = Annotated[int | None, typer.Option(min=1, metavar="N", help="Counted from 1.")]


@app.command()
def check(
    bot: Bot,
    league: League = None,
    preset: Preset = None,
    decision_ms: DecisionMs = None,
    memory_mb: MemoryMb = None,
    jobs: Jobs = None,
) -> None:
    """Run the site's check on a bot.

    It shows the time and memory used against the limits. The exit code is 1 if the bot fails.
    """
    from bullring_cli.playing import check
    from bullring_cli.playing.conditions import LimitFlags, RuleFlags, conditions_from_flags

    flags = RuleFlags(league=league, preset=preset)
    limits = LimitFlags(decision_ms, memory_mb, jobs)
    conditions = conditions_from_flags(4, flags, limits, None, sandbox=True)
    raise typer.Exit(check.check(bot, conditions))


@app.command()
def play(
    bots: Annotated[list[str], typer.Argument(metavar="BOT BOT...", help=BOT_HELP)],
    games: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="Games to play.")] = 200,
    league: League = None,
    preset: Preset = None,
    decision_ms: DecisionMs = None,
    memory_mb: MemoryMb = None,
    jobs: Jobs = None,
    rounds: Rounds = None,
    target: Target = None,
    deck: Deck = None,
    automatic_rows: AutomaticRows = False,
    lenient: Lenient = False,
    seed: Seed = None,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the games.")] = None,
    sandbox: Sandbox = False,
    profile: Annotated[
        bool, typer.Option("--profile", help="Show where the first bot's Python spends its time.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Play games between 2 to 10 bots.

    What the bots print goes to standard error. The exit code is 0 if the games were played, with
    faults or without.
    """
    from bullring_cli.debugging.profiling import profiling
    from bullring_cli.playing import play
    from bullring_cli.playing.bot_arguments import read_bot_argument
    from bullring_cli.playing.conditions import LimitFlags, RuleFlags, conditions_from_flags

    flags = RuleFlags(
        league=league,
        preset=preset,
        target=target,
        rounds=rounds,
        deck=deck,
        automatic_rows=automatic_rows,
        lenient=lenient,
    )
    limits = LimitFlags(decision_ms, memory_mb, jobs)
    if len(bots) == 1 and not (league or preset):
        read_bot_argument(bots[0])  # A slip in its name is told before the lack of an opponent.
    conditions = conditions_from_flags(len(bots), flags, limits, seed, sandbox=sandbox)
    line_up = conditions.fill_spare_seats(bots)
    with profiling(wanted=profile, sandbox=sandbox) as profiler:
        code = play.play(line_up, conditions, games, replay, as_json=as_json, profiler=profiler)
    raise typer.Exit(code)


@app.command()
def compare(
    new: Annotated[str, typer.Argument(metavar="NEW", help=BOT_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="Likewise.")],
    against: Against = None,
    margin: Annotated[
        float,
        typer.Option(min=0, max=100, metavar="HEADS", help="A gap a round that counts as equal."),
    ] = 0.5,
    precision: Annotated[
        float | None,
        typer.Option(
            metavar="HEADS",
            callback=above_zero,
            help="Play on past the verdict, until the gap is known to within this.",
        ),
    ] = None,
    max_games: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="Stop here at the latest.")
    ] = 20000,
    league: League = None,
    preset: Preset = None,
    decision_ms: DecisionMs = None,
    memory_mb: MemoryMb = None,
    jobs: Jobs = None,
    rounds: Rounds = None,
    seed: Seed = None,
    sandbox: Sandbox = False,
    as_json: Json = False,
    exit_code: Annotated[
        bool,
        typer.Option(
            "--exit-code", help="Exit with 0 if better, 3 if worse, 4 if equal, 5 if undecided."
        ),
    ] = False,
) -> None:
    """Find out whether a new version is better.

    Both versions play the same deals against the same opponents, until the answer is known:
    better, worse, or equal within the margin. Without --exit-code, any verdict exits with 0.
    """
    from bullring_cli.playing import compare
    from bullring_cli.playing.conditions import LimitFlags, RuleFlags, conditions_from_flags

    flags = RuleFlags(league=league, preset=preset, rounds=rounds)
    limits = LimitFlags(decision_ms, memory_mb, jobs)
    players = 1 + len(against) if against else 4
    conditions = conditions_from_flags(players, flags, limits, seed, sandbox=sandbox)
    opponents = conditions.fill_spare_seats([new, *(against or [])])[1:]
    stop = compare.StoppingRule(margin=margin, precision=precision, max_games=max_games)
    raise typer.Exit(
        compare.compare(
            (new, old), opponents, conditions, stop, as_json=as_json, exit_with_verdict=exit_code
        )
    )


@app.command()
def debug(
    bot: Bot,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay.")],
    seat: Number = None,
    game: Number = None,
    round: Number = None,
    turn: Number = None,
    row: Annotated[
        bool, typer.Option("--row", help="The turn's row choice, not its card.")
    ] = False,
    from_start: Annotated[
        bool,
        typer.Option(
            "--from-start", help="Feed the game's earlier positions first, for a bot with state."
        ),
    ] = False,
    bot_seed: Annotated[
        int | None,
        typer.Option(
            min=0, max=2**64 - 1, metavar="N", help="For a site's replay, which has no seed."
        ),
    ] = None,
) -> None:
    """Feed one position from a replay to a bot.

    Without --game, --round or --turn, it is the seat's first fault. A Python bot runs in this
    process with no clock, so that breakpoints work. The exit code is 1 unless its move is legal.
    """
    from bullring_cli.debugging import debug, decisions

    flags = decisions.DecisionFlags(seat, game, round, turn, row)
    raise typer.Exit(debug.debug(bot, file, flags, bot_seed, from_start=from_start))
