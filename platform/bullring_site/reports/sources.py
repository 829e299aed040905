"""Says which matches a report may draw on, and which bots it is set beside.

It takes only a ladder's rated matches. Whoever can see the league can see those, so one report
suits every reader: it can give away nothing of finals, cups, challenges or secret baselines.
"""

from django.db.models import QuerySet

from bullring_site.bots.models import Entry
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Seat
from bullring_site.ratings.models import Rating
from bullring_site.ratings.standings import standings
from bullring_site.reports.models import Finding, Report

MATCHES = 30
"""A report draws on at most this many of an entry's latest matches."""
RIVALS = 3
"""It is set beside the reports of this many bots above it."""


def seats_to_study(entry: Entry) -> list[int]:
    """Return the ids of the seats that a new report on the entry would draw on, one a match."""
    seats = Seat.objects.rated().filter(entry=entry, match__season__kind=Season.Kind.LADDER)
    latest = seats.exclude(match__replay="").order_by("-match_id", "index")
    by_match: dict[int, int] = {}
    # A house bot may have several seats in a match.
    for match_id, seat_id in latest.values_list("match", "pk")[: MATCHES * entry.season.seats]:
        by_match.setdefault(match_id, seat_id)
    return list(by_match.values())[:MATCHES]


def valid_findings(report: Report) -> QuerySet[Finding]:
    """Return the report's findings, without those of matches that have been voided since."""
    return report.findings.filter(seat__match__voided_at=None)


def ratings_above(entry: Entry) -> QuerySet[Rating]:
    """Return the ratings of the other bots that stand above the entry, the nearest first."""
    own = Rating.objects.filter(entry=entry).first()
    if own is None:
        return Rating.objects.none()
    above = standings(entry.season).filter(group=own.group, rating__gt=own.rating)
    return above.exclude(entry__bot=entry.bot_id).select_related("entry__season").reverse()
