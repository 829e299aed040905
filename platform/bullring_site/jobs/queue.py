"""Putting jobs in the queue. Callers hold a transaction and the season's lock."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from bullring_site.bots.models import Entry, Version
from bullring_site.jobs.models import OPEN_STATES, Job
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Match, Seat


def queue_check(season: Season, version: Version) -> None:
    """Does nothing if the version's check is under way already."""
    if version.checks.filter(state__in=OPEN_STATES).exists():
        return
    version.state, version.problem = Version.State.CHECKING, ""
    version.save(update_fields=["state", "problem"])
    Job.objects.create(
        season=season, version=version, priority=Job.Priority.CHECK, has_uploads=True
    )


def queue_match(season: Season, line_up: Sequence[Entry], games: int, priority: int) -> Job:
    match = Match.objects.create(season=season, games=games)
    Seat.objects.bulk_create(
        Seat(match=match, index=index, entry=entry, bot=entry.bot)
        for index, entry in enumerate(line_up)
    )
    has_uploads = not all(entry.bot.is_house for entry in line_up)
    return Job.objects.create(
        season=season, match=match, priority=priority, has_uploads=has_uploads
    )


def claimable(runtimes: Sequence[str], *, runs_uploads: bool) -> QuerySet[Job]:
    """The jobs that such a worker could start now, the most urgent first."""
    jobs = Job.objects.filter(
        state=Job.State.WAITING, due_at__lte=timezone.now(), runtime__in=runtimes
    )
    return (jobs if runs_uploads else jobs.filter(has_uploads=False)).order_by("priority", "pk")
