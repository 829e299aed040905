"""Ratings and matchmaking as pure functions, explained in docs/rankings.md."""

from bullring_site.ranking.matchmaking import Contender, LineUp, plan
from bullring_site.ranking.places import mean_places
from bullring_site.ranking.ratings import ORIGIN_RATING, PROVISIONAL_MATCHES, Rating, fit
from bullring_site.ranking.seating import seat_evenly
from bullring_site.ranking.sizing import MAX_TABLES, tables_for
from bullring_site.ranking.tallies import Tallies

__all__ = [
    "MAX_TABLES",
    "ORIGIN_RATING",
    "PROVISIONAL_MATCHES",
    "Contender",
    "LineUp",
    "Rating",
    "Tallies",
    "fit",
    "mean_places",
    "plan",
    "seat_evenly",
    "tables_for",
]
