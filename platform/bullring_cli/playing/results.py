"""Adds up a series of local matches, and gives the results as JSON or as a table."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from bullring.replay import FaultKind
from bullring_cli.errors import CommandError
from bullring_cli.playing.bot_logs import with_own_file_name
from bullring_cli.plurals import format_count
from bullring_cli.tables import print_table
from bullring_referee.averages import RatioEstimate, wilson_interval
from bullring_referee.match import MatchOutcome
from bullring_referee.match.faults import duration
from bullring_referee.tally import Tally
from bullring_referee.text import printable

Json = dict[str, Any]

_FLAGS_THAT_ALLOW_MORE = {
    FaultKind.OUT_OF_TIME: "--decision-ms",
    FaultKind.OUT_OF_MEMORY: "--memory-mb",
}
_HELD_BACK = re.compile(r"(?i)\bflush (it|standard output)\b")


class SeriesResults:
    """The running totals, seat by seat, of the matches that one line-up has played."""

    def __init__(self, bots: Sequence[str]) -> None:
        self._bots = bots
        self.tally = Tally(len(bots))
        self._heads = [RatioEstimate() for _ in bots]
        self._gaps = {pair: RatioEstimate() for pair in combinations(range(len(bots)), 2)}
        self._decisions = [0] * len(bots)
        self._seconds = [0.0] * len(bots)
        self._slowest_seconds = [0.0] * len(bots)
        self._bank_used = [0.0] * len(bots)
        self._problems = [""] * len(bots)

    def add(self, outcome: MatchOutcome) -> None:
        for record in outcome.games:
            self.tally.add(record)
            totals = record.game.totals
            rounds = len(record.game.rounds)
            for ratio, heads in zip(self._heads, totals, strict=True):
                ratio.add(heads, rounds)
            # Seats of one game are not independent, so a gap's interval needs sums of its own.
            for (first, second), gap in self._gaps.items():
                gap.add(totals[second] - totals[first], rounds)
        for index, seat in enumerate(outcome.seats):
            self._decisions[index] += seat.decisions
            self._seconds[index] += seat.seconds
            slowest = max(self._slowest_seconds[index], seat.slowest_decision_seconds)
            self._slowest_seconds[index] = slowest
            self._bank_used[index] = max(self._bank_used[index], seat.bank_used)
            self._problems[index] = self._problems[index] or seat.problem

    def as_json(self) -> Json:
        return {
            "games": self.tally.games,
            "rounds": self.tally.rounds,
            "decisions": sum(self._decisions),
            "seats": [self._seat_as_json(index) for index in range(len(self._bots))],
            "gaps": [
                {"seats": list(pair), "gap": gap.value, "interval": gap.interval}
                for pair, gap in self._gaps.items()
            ],
        }

    def _seat_as_json(self, index: int) -> Json:
        seat = self.tally.seats[index]
        heads = self._heads[index]
        games = self.tally.games
        return {
            "bot": self._bots[index],
            "heads_per_round": heads.value,
            "heads_per_round_interval": heads.interval,
            "win_share": seat.wins / games,
            "win_share_interval": list(wilson_interval(seat.wins / games, games)),
            "mean_place": seat.places / games,
            "decisions": self._decisions[index],
            "seconds_per_decision": self._seconds[index] / max(1, self._decisions[index]),
            "slowest_decision_seconds": self._slowest_seconds[index],
            "bank_used": self._bank_used[index],
            "faults": dict(seat.faults),
            "problem": with_own_file_name(self._problems[index], self._bots[index]) or None,
        }


def require_all_started(outcome: MatchOutcome, line_up: Sequence[str]) -> None:
    """Refuse to go on if a bot did not start: its results would be those of the referee's moves."""
    for fault in outcome.games[0].faults:
        if fault.kind is FaultKind.START_FAILED:
            argument = line_up[fault.seat]
            problem = with_own_file_name(outcome.seats[fault.seat].problem, argument)
            raise CommandError(f"{argument}: {problem}")


def print_results(results: Json) -> None:
    """Print the tables for the JSON of `SeriesResults.as_json`, with a "seed" added to it."""
    seats = results["seats"]
    print_table(["Bot", "Heads a round", "Wins", "Place", "Faults"], map(_score_cells, seats))
    print()
    # The pairs with the first seat come first.
    gaps = [None, *results["gaps"]]
    print_table(
        ["Bot", "Heads more than the first", "Decision", "Slowest", "Bank used"],
        (
            [seat["bot"], _gap_cell(gap, seats), *_time_cells(seat)]
            for seat, gap in zip(seats, gaps, strict=False)
        ),
    )
    print(
        f"\n{format_count(results['games'], 'game')}, {format_count(results['rounds'], 'round')}. "
        f"Fewer heads is better. Intervals are 95%. Seed: {printable(results['seed'])}"
    )
    print_faults(results["seats"])


def print_faults(seats: Sequence[Json]) -> None:
    for seat in seats:
        if seat["faults"]:
            kinds = ", ".join(
                f"{kind.replace('_', ' ')} × {count:,}" for kind, count in seat["faults"].items()
            )
            print(printable(f"\n{seat['bot']}: {kinds}.\n  {seat['problem']}"))
    # No limit is long enough for a line bot that holds its answer back.
    limited = [seat for seat in seats if not _HELD_BACK.search(seat["problem"] or "")]
    kinds_seen = {kind for seat in limited for kind in seat["faults"]}
    for kind, flag in _FLAGS_THAT_ALLOW_MORE.items():
        if kind.value in kinds_seen:
            print(f"\nIf the bot is meant for other limits, give {flag}, --preset or --league.")


def _score_cells(seat: Json) -> list[str]:
    heads = seat["heads_per_round"]
    interval = seat["heads_per_round_interval"]
    low, high = seat["win_share_interval"]
    faults = f"{sum(seat['faults'].values()):,}"
    if not seat["decisions"]:
        # Its heads are those of the referee's moves.
        return [seat["bot"], "never moved", "-", "-", faults]
    return [
        seat["bot"],
        f"{heads:.2f} ± {interval[1] - heads:.2f}" if interval else f"{heads:.2f}",
        f"{seat['win_share']:.0%} ({low:.0%}-{high:.0%})",
        f"{seat['mean_place']:.2f}",
        faults,
    ]


def _gap_cell(gap: Json | None, seats: Sequence[Json]) -> str:
    if gap is None or not all(seats[index]["decisions"] for index in gap["seats"]):
        return "-"
    if gap["interval"] is None:
        return f"{gap['gap']:+.2f}"
    low, high = gap["interval"]
    return f"{gap['gap']:+.2f} ({low:+.2f} to {high:+.2f})"


def _time_cells(seat: Json) -> list[str]:
    slowest = seat["slowest_decision_seconds"]
    return [
        duration(seat["seconds_per_decision"]) if seat["decisions"] else "-",
        duration(slowest) if slowest else "-",
        f"{seat['bank_used']:.0%}",
    ]
