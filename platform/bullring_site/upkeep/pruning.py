"""Keeps disk use bounded. Results, finals and pinned matches are never touched."""

import logging
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, Sum
from django.utils import timezone

from bullring_referee.limits import MEGABYTE
from bullring_site.bots.models import Version
from bullring_site.common.files import delete_on_commit
from bullring_site.jobs.models import Job, Worker
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Match, Seat
from bullring_site.matches.replays import delete_files
from bullring_site.repeats.models import forget_old_forms
from bullring_site.reports.models import Report
from bullring_site.roster.models import PasswordCode
from bullring_site.runs.models import Run
from bullring_site.seasons import finals, lifecycle, seating
from bullring_site.seasons.models import Draw
from bullring_site.upkeep.runs import prune_runs

FILE_FIELDS = [
    (Version, "bundle"),
    (Version, "log"),
    (Match, "replay"),
    (Seat, "log"),
    (Seat, "notes"),
    (Run, "bundle"),
    (Run, "replay"),
    (Run, "output"),
]
"""These are all the fields that name a stored file."""
FOLDERS = ("bundles", "checks", "matches", "runs")
_BATCH = 200
_JOBS_KEPT = timedelta(days=7)
"""Finished jobs stay far longer than a worker repeats a report, or benching looks back."""
_STRAYS_KEPT = timedelta(days=1)

logger = logging.getLogger(__name__)


def prune() -> bool:
    """Delete one batch of each kind of old data, and return whether more is waiting."""
    now = timezone.now()
    cutoff = now - timedelta(days=settings.KEEP_DAYS)
    counts = _prune_matches(cutoff), _prune_checks(cutoff), _prune_jobs(now - _JOBS_KEPT)
    Worker.objects.filter(seen_at__lt=now - _JOBS_KEPT, attempts=None).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    PasswordCode.objects.filter(expires_at__lt=now).delete()
    forget_old_forms()
    if any(counts):
        logger.info("Pruned the files of %d matches and %d checks, and %d jobs.", *counts)
    runs = prune_runs(_BATCH)
    reports = _prune_reports(cutoff)
    return _finish_interrupted() or _BATCH in (*counts, runs, reports)


def _finish_interrupted() -> bool:
    """Do one batch of each long change that a crash may have cut short, and say if more is left."""
    for season in lifecycle.half_archived():
        lifecycle.finish_archiving(season)
    half_seated = Season.including_hidden.filter(pk__in=Draw.objects.values("finals"))
    more_left = [
        *map(seating.seat_batch, half_seated),
        *map(finals.delete_batch, finals.cancelled()),
    ]
    return any(more_left)


def referred_to() -> set[str]:
    """Return the names of all stored files that a row of the database names."""
    names: set[str] = set()
    # This uses the base manager, since the default one leaves hidden finals out.
    for model, field in FILE_FIELDS:
        names.update(model._base_manager.exclude(**{field: ""}).values_list(field, flat=True))
    return names


def sweep() -> None:
    """Delete what a crash left between writing a file and the row that names it."""
    stored = [name for folder in FOLDERS for name in _walk(folder)]
    known = referred_to()
    before = timezone.now() - _STRAYS_KEPT
    strays = [name for name in stored if name not in known]
    # So many mean that this is another database's storage, and not that crashes left them.
    if 2 * len(strays) > len(stored):
        logger.warning("Most stored files are unknown to the database, so none is swept.")
        return
    for name in strays:
        if default_storage.get_modified_time(name) < before:
            default_storage.delete(name)


def _walk(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}/{name}" for name in files)
    for each in folders:
        yield from _walk(f"{folder}/{each}")


@transaction.atomic
def _prune_matches(cutoff: datetime) -> int:
    prunable = Match.objects.filter(is_pinned=False, season__kind=Season.Kind.LADDER).exclude(
        replay=""
    )
    stored = prunable.aggregate(sum=Sum("stored_bytes", default=0))["sum"]
    excess = stored - settings.KEEP_MB * MEGABYTE
    pruned_ids = []
    # With the rows locked, a pin either comes first and holds, or comes second and is refused.
    for match in prunable.select_for_update(of=["self"], no_key=True).order_by("pk")[:_BATCH]:
        if excess > 0 or (match.finished_at and match.finished_at < cutoff):
            excess -= match.stored_bytes
            pruned_ids.append(match.pk)
    matches = Match.objects.filter(pk__in=pruned_ids)
    delete_files(matches)
    Seat.objects.filter(match__in=pruned_ids).update(log="", notes="", first_fault=None)
    return matches.update(replay="", stored_bytes=0)


@transaction.atomic
def _prune_checks(cutoff: datetime) -> int:
    logged = Version.objects.filter(uploaded_at__lt=cutoff).exclude(log="")
    logs = dict(logged.select_for_update(no_key=True).values_list("pk", "log")[:_BATCH])
    delete_on_commit(logs.values())
    return Version.objects.filter(pk__in=logs).update(log="")


def _prune_reports(cutoff: datetime) -> int:
    old = Report.objects.filter(asked_at__lt=cutoff, stage=Report.Stage.READY)
    pruned_ids = list(old.values_list("pk", flat=True)[:_BATCH])
    Report.objects.filter(pk__in=pruned_ids).delete()
    return len(pruned_ids)


def _prune_jobs(cutoff: datetime) -> int:
    """Delete old, finished jobs. Those of finals stay, since they hold the seeds of the deals."""
    played = Q(state=Job.State.DONE) & (
        Q(season__kind=Season.Kind.LADDER) & ~Q(match__is_pinned=True)
    )
    ended = Job.objects.filter(played, due_at__lt=cutoff).exclude(
        attempts__leased_until__gte=cutoff
    )
    pruned_ids = list(ended.values_list("pk", flat=True)[:_BATCH])
    Job.objects.filter(pk__in=pruned_ids).delete()
    return len(pruned_ids)
