"""`bullring stats` says where each seat's heads went in a replay."""

import json
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.progress import track

from bullring.engine import HAND_SIZE
from bullring_cli.errors import CommandError
from bullring_cli.plurals import format_count
from bullring_cli.replay_files import open_replay
from bullring_cli.tables import print_table
from bullring_referee.text import printable
from bullring_site.analysis.head_counts import count_heads
from bullring_site.analysis.losses import Json, RoundSample, loss_in, viewer_fragment
from bullring_site.analysis.seat_stats import Average, SeatStats, decision_as_json
from bullring_site.viewer.offline import set_up_django
from bullring_site.viewer.reasons import reason

_ROUNDS_FOR_ALL_SEATS = 240
"""By default the seats share this many analysed rounds, so any table takes about as long."""


@dataclass
class _Seat:
    index: int
    bot: str
    stats: SeatStats
    sample: RoundSample

    @property
    def label(self) -> tuple[int, str]:
        return self.index + 1, self.bot

    @property
    def is_sampled(self) -> bool:
        return self.stats.analysed_rounds < self.sample.offered


def stats(path: Path, sample: int | None, *, as_json: bool) -> None:
    """Count every game of the replay, analyse up to `sample` rounds a seat, and print it all."""
    games, seats = _count(path, sample)
    _analyse(seats)
    set_up_django()
    if as_json:
        print(json.dumps(_describe(games, seats), indent=2))
        return
    print(f"{format_count(games, 'game')}, {format_count(seats[0].stats.counts.rounds, 'round')}.")
    _print_counts(seats)
    _print_losses(seats)
    _print_costliest(seats, path)


def _count(path: Path, sample: int | None) -> tuple[int, list[_Seat]]:
    games = 0
    with open_replay(path) as replay:
        players = replay.header.rules.players
        size = sample or _ROUNDS_FOR_ALL_SEATS // players
        seats = [
            _Seat(index, bot, SeatStats(players), RoundSample(index, size))
            for index, bot in enumerate(replay.header.bots)
        ]
        for record in replay:
            for seat, counts in zip(seats, count_heads(record), strict=True):
                seat.stats.add_counts(counts)
                seat.sample.offer(games, record)
            games += 1
    if not games:
        raise CommandError(f"{path}: the replay has no games")
    return games, seats


def _analyse(seats: Sequence[_Seat]) -> None:
    games = [
        (seat, list(rounds))
        for seat in seats
        for _game, rounds in groupby(seat.sample.rounds, key=lambda sampled: sampled.game)
    ]
    console = Console(stderr=True)
    shown = track(
        games, "Analysing", console=console, transient=True, disable=not console.is_terminal
    )
    for seat, rounds in shown:
        seat.stats.add_losses([loss_in(sampled, seat.index) for sampled in rounds])


def _describe(games: int, seats: Sequence[_Seat]) -> Json:
    return {
        "games": games,
        "rounds": seats[0].stats.counts.rounds,
        "sampled": any(seat.is_sampled for seat in seats),
        "seats": [_describe_seat(seat) for seat in seats],
    }


def _describe_seat(seat: _Seat) -> Json:
    return {
        "bot": seat.bot,
        **seat.stats.as_json(),
        "heads_by_opponent": seat.stats.by_filler,
        "costliest": [
            decision_as_json(each) | {"fragment": viewer_fragment(each, seat.index)}
            for each in seat.stats.costliest
        ],
    }


def _print_counts(seats: Sequence[_Seat]) -> None:
    _print_section(
        "Heads a round, by cause:",
        ["All", "95% interval", "Sixth card", "Card too low", "After a fault"],
        (
            [*seat.label, *_with_interval(seat.stats.heads), *_cells(seat.stats.by_cause.values())]
            for seat in seats
        ),
    )
    _print_section(
        "By turn:",
        [str(turn + 1) for turn in range(HAND_SIZE)],
        ([*seat.label, *_cells(seat.stats.by_turn)] for seat in seats),
    )
    _print_section(
        "As the sixth card, by the seat that had played the fifth:",
        [str(seat.index + 1) for seat in seats],
        ([*seat.label, *_cells(seat.stats.by_filler)] for seat in seats),
    )


def _print_losses(seats: Sequence[_Seat]) -> None:
    _print_section(
        "Heads lost a round, against the best moves that the analysis finds:",
        ["Lost", "95% interval", "Rounds analysed"],
        (
            [*seat.label, *_with_interval(seat.stats.heads_lost), seat.stats.analysed_rounds]
            for seat in seats
        ),
    )
    print("Heads that a seat spared its rivals count too, so it can lose more than it took.")
    print("The analysis is one bot's opinion, house:minotaur's. It never affects a rating.")
    if any(seat.is_sampled for seat in seats):
        print("It saw a sample of the rounds, drawn by lot. --sample ROUNDS sets how many.")


def _print_costliest(seats: Sequence[_Seat], path: Path) -> None:
    listed = [seat for seat in seats if seat.stats.costliest]
    for seat in listed:
        among = " in the sample" if seat.is_sampled else ""
        print(f"\nThe costliest decisions{among} of seat {seat.index + 1}, {printable(seat.bot)}:")
        for decision in seat.stats.costliest:
            print("\n".join(_decision_lines(decision, seat.index)))
    if listed:
        first = listed[0].stats.costliest[0]
        file = "FILE" if str(path) == "-" else shlex.quote(str(path))
        print("\nTo see one, open its game, and put its #… at the end of the page's address:")
        print(printable(f"    bullring view {file} --game {first['game'] + 1}"))


def _decision_lines(decision: Json, seat: int) -> list[str]:
    facts = decision_as_json(decision)
    move = (
        "took row {played}, not {best}" if facts["at_row_choice"] else "played {played}, not {best}"
    )
    where = f"--game {facts['game']}  {viewer_fragment(decision, seat)}"
    line = f"{facts['heads_lost']:5.1f}  {move.format(**facts):<19}  {where}"
    why = reason(decision)
    return [line, f"       {why}"] if why else [line]


def _print_section(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}")
    print_table(["Seat", "Bot", *headings], rows)


def _cells(figures: Iterable[float | None]) -> list[str]:
    return ["-" if figure is None else f"{figure:.2f}" for figure in figures]


def _with_interval(average: Average | None) -> list[str]:
    if average is None:
        return ["-", "-"]
    return [f"{average.value:.2f}", " to ".join(_cells(average.interval or [None]))]
