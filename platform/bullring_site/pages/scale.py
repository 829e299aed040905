"""Draws ratings' intervals against one axis."""

from collections.abc import Sequence
from typing import NamedTuple

from bullring_site.ratings.models import Rating

_MIN_SPAN = 50.0


class Bar(NamedTuple):
    """Positions along the axis, as SVG lengths."""

    low: str
    middle: str
    high: str


def bars(ratings: Sequence[Rating]) -> list[Bar]:
    """A provisional interval runs off the ends, since it may be wide enough to flatten the rest."""
    points = [rating.rating for rating in ratings]
    points += [end for each in ratings if not each.provisional for end in (each.low, each.high)]
    least, most = min(points, default=0), max(points, default=0)
    span = 1.15 * max(most - least, _MIN_SPAN)

    def position(value: float) -> str:
        share = 0.5 + (value - (least + most) / 2) / span
        return f"{100 * min(max(share, 0), 1):.1f}%"

    return [Bar(*map(position, (each.low, each.rating, each.high))) for each in ratings]
