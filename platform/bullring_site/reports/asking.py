"""Puts reports in the queue. The scheduler makes them: see `making.py`."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from bullring_site.bots.models import Entry
from bullring_site.reports.models import Finding, Report
from bullring_site.reports.sources import RIVALS, ratings_above, seats_to_study, valid_findings

_NEW_SHARE = 0.2
"""Owners can renew a report once this share of the matches that it would take are new."""


def unfinished_reports() -> QuerySet[Report]:
    """Return the queue, in its order."""
    unfinished = Report.objects.filter(stage__in=[Report.Stage.COUNTING, Report.Stage.ANALYSING])
    return unfinished.filter(entry__season__league__deleted_at=None).order_by("pk")


@transaction.atomic
def ask_for_report(entry: Entry) -> None:
    """Queue what is missing or outdated in the entry's report. Asking again adds nothing.

    Raises ValidationError while another version of the bot is in the queue, so that one owner
    with many versions cannot keep a class waiting.
    """
    entry.season.lock()
    wanted = reports_wanted(entry)
    if wanted and unfinished_reports().filter(entry__bot=entry.bot_id).exclude(entry=entry):
        raise ValidationError(
            _("A report on another version of this bot is being made. Ask again when it is ready.")
        )
    for subject, seat_ids in wanted.items():
        report = Report.objects.create(entry=subject)
        Finding.objects.bulk_create(Finding(report=report, seat_id=each) for each in seat_ids)


def reports_wanted(entry: Entry) -> dict[Entry, list[int]]:
    """Return the entries that asking would queue a report on, each with its seats' ids."""
    own_seats = seats_to_study(entry)
    if not own_seats:
        return {}
    wanted = {}
    studied = _studied_seats(entry)
    # After pruning, the old report may have far more matches than a new one would.
    if len(set(own_seats) - studied) >= _NEW_SHARE * max(len(own_seats), len(studied)):
        wanted[entry] = own_seats
    for rating in ratings_above(entry)[:RIVALS]:
        seats = seats_to_study(rating.entry)
        # Its own owners may be reading a rival's report, so only a far larger one replaces it.
        if seats and len(seats) >= 2 * len(_studied_seats(rating.entry)):
            wanted[rating.entry] = seats
    queued = set(unfinished_reports().filter(entry__in=wanted).values_list("entry", flat=True))
    return {subject: seats for subject, seats in wanted.items() if subject.pk not in queued}


def _studied_seats(entry: Entry) -> set[int]:
    latest = Report.objects.filter(entry=entry).order_by("pk").last()
    return set(valid_findings(latest).values_list("seat", flat=True)) if latest else set()
