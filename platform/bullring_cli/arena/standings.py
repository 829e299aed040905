"""Gives the arena's leaderboard and cross-table, as JSON or as tables."""

import math
import shutil
from collections.abc import Mapping, Sequence

from bullring_cli.arena.ladder import Ladder
from bullring_cli.playing.bot_logs import with_own_file_name
from bullring_cli.playing.results import Json, print_faults
from bullring_cli.plurals import format_count
from bullring_cli.tables import print_table

_CELL_WIDTH = 6


def standings_as_json(ladder: Ladder, names: Mapping[str, str]) -> Json:
    """List the bots, best first. `names` gives each identity of the field its argument."""

    def strength(bot: str) -> float:
        rating = ladder.rating_of(bot)
        return rating.rating if rating else -math.inf

    order = sorted(names, key=strength, reverse=True)
    return {
        "bots": [_bot_as_json(ladder, bot, names[bot]) for bot in order],
        "cross_table": [
            [ladder.records[bot].share_ahead_of(other) for other in order] for bot in order
        ],
    }


def _bot_as_json(ladder: Ladder, bot: str, name: str) -> Json:
    rating = ladder.rating_of(bot)
    record = ladder.records[bot]
    return {
        "bot": name,
        "rating": rating and rating.rating,
        "interval": rating and [rating.low, rating.high],
        "best_rank": rating and rating.best_rank,
        "worst_rank": rating and rating.worst_rank,
        "provisional": rating is None or rating.provisional,
        "matches": record.matches,
        "games": record.games,
        "heads_per_round": record.heads / record.rounds if record.decisions else None,
        "win_share": record.wins / record.games if record.games else None,
        "faults": dict(record.faults),
        "problem": with_own_file_name(record.problem, name) or None,
    }


def print_standings(standings: Json) -> None:
    """Print the JSON of `standings_as_json`, with "games" and "new_games" added to it."""
    bots = standings["bots"]
    labels = [f"{number} {bot['bot']}" for number, bot in enumerate(bots, 1)]
    print_table(
        ["Bot", "Rating", "Place", "Heads a round", "Wins", "Games"],
        ([label, *_cells(bot)] for label, bot in zip(labels, bots, strict=True)),
    )
    print("\nHow often the row's bot finished ahead of the column's:")
    _print_cross_table(labels, standings["cross_table"])
    provisional = " A ? marks a provisional rating." * any(bot["provisional"] for bot in bots)
    print(
        f"\n{format_count(standings['games'], 'game')}, {standings['new_games']:,} of them new. "
        f"Intervals are 95%.{provisional}"
    )
    print_faults(bots)


def _cells(bot: Json) -> list[str]:
    rating = places = "-"
    if bot["rating"] is not None:
        margin = bot["interval"][1] - bot["rating"]
        rating = f"{bot['rating']:.0f} ± {margin:.0f}{'?' * bot['provisional']}"
        best, worst = bot["best_rank"], bot["worst_rank"]
        places = str(best) if best == worst else f"{best}-{worst}"
    heads = "-" if bot["heads_per_round"] is None else f"{bot['heads_per_round']:.2f}"
    return [rating, places, heads, _percent(bot["win_share"]), f"{bot['games']:,}"]


def _print_cross_table(labels: Sequence[str], shares: Sequence[Sequence[float | None]]) -> None:
    """Print as many columns at a time as the terminal has room for."""
    room = shutil.get_terminal_size().columns - max(map(len, labels))
    at_once = max(4, room // _CELL_WIDTH)
    for first in range(0, len(labels), at_once):
        columns = range(first, min(first + at_once, len(labels)))
        print()
        print_table(
            ["Bot", *(str(column + 1) for column in columns)],
            (
                [label, *(_percent(row[column]) for column in columns)]
                for label, row in zip(labels, shares, strict=True)
            ),
        )


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
