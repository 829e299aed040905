"""How many games a line-up gets, from what is known of its bots' speed."""

from collections.abc import Sequence

from bullring.engine import HAND_SIZE
from bullring_site import ranking
from bullring_site.bots.models import Entry
from bullring_site.leagues.models import Season

_HEADS_A_ROUND = 15
"""Roughly what the worst seat takes, to guess how long a game to a target lasts."""


def games_for(season: Season, seated: Sequence[Entry], *, new: bool = False) -> int:
    decisions = HAND_SIZE * (season.rounds or max(1, (season.target or 0) / _HEADS_A_ROUND))
    return ranking.tables_for(
        [_game_seconds(entry, decisions) for entry in seated],
        new=new,
        unknown=decisions * season.decision_seconds,
    )


def _game_seconds(entry: Entry, decisions: float) -> float | None:
    rating = getattr(entry, "rating", None)
    if rating and rating.decision_seconds is not None:
        # Forfeits cut games short, and would make a slow bot look fast.
        return float(max(rating.game_seconds, rating.decision_seconds * decisions))
    checked = entry.version.decision_seconds
    return checked * decisions if checked else None
