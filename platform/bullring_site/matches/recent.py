"""The latest finished matches. Each look-up walks an index, however many matches there are."""

from django.db.models import Prefetch

from bullring_site.leagues.models import Season
from bullring_site.matches.models import Match, MatchQuerySet, Seat, SeatQuerySet

SHOWN = 8


def finished() -> MatchQuerySet:
    """With their seats in order."""
    seats = Seat.objects.select_related("bot__owner", "entry__version").order_by("index")
    return Match.objects.filter(finished_at__isnull=False).prefetch_related(
        Prefetch("seats", seats)
    )


def in_season(season: Season) -> list[Match]:
    counted = finished().filter(season=season, is_rated=True, voided_at=None)
    return list(counted.order_by("-pk")[:SHOWN])


def with_seats(seats: SeatQuerySet) -> list[Match]:
    """Those of one bot's seats, or one entry's."""
    played = seats.unhidden().filter(match__finished_at__isnull=False).order_by("-match_id")
    ids = played.values("match_id").distinct()[:SHOWN]
    return list(finished().filter(pk__in=ids).order_by("-pk"))
