"""These functions put jobs in the queue, and say which of them a worker can run."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from bullring_site.accounts.models import User
from bullring_site.bots import versions
from bullring_site.bots.models import Entry, Version
from bullring_site.jobs.models import OPEN_STATES, Job, Worker
from bullring_site.leagues.memberships import entrant_ids_in
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Batch, Comparison, Match, Seat
from bullring_site.matches.sizing import match_cost

SHORT_SECONDS = 10.0
"""A match that somebody is waiting for may go to an extra lane if it should take no longer."""
_CHECK_SECONDS = 1.0
"""A check is charged this much until its real time is known."""


def queue_check(season: Season, version: Version) -> None:
    """Queue a check of the version, unless one is waiting or running already."""
    season.require_lock()
    if version.checks.filter(state__in=OPEN_STATES).exists():
        return
    versions.start_check(season, version)
    Job.objects.create(
        season=season,
        version=version,
        priority=Job.Priority.CHECK,
        runtimes=_needed_runtimes([version]),
        has_uploads=True,
        entrant_id=version.bot.entrant_id(entrant_ids_in(season.league_id)),
        expected_seconds=_CHECK_SECONDS,
        is_short=True,
    )


def queue_match(
    season: Season,
    line_up: Sequence[Entry],
    games: int,
    priority: int,
    *,
    asked_by: User | None = None,
    entrant_id: int | None = None,
    is_awaited: bool = False,
) -> Job:
    """Create a match of this line-up and queue it. A match that a user asked for is unrated.

    Its time is counted against `entrant_id`. It `is_awaited` if a person is waiting for it.
    """
    match = season.matches.create(games=games, is_rated=asked_by is None, asked_by=asked_by)
    Seat.objects.bulk_create(
        Seat(match=match, index=index, entry=entry, bot=entry.bot)
        for index, entry in enumerate(line_up)
    )
    return queue_seated_match(
        match, line_up, priority, entrant_id=entrant_id, is_awaited=is_awaited
    )


def queue_seated_match(
    match: Match,
    line_up: Sequence[Entry],
    priority: int,
    *,
    entrant_id: int | None = None,
    is_awaited: bool = False,
) -> Job:
    """Queue a match that already exists with its seats."""
    match.season.require_lock()
    seconds = match_cost(match.season, line_up).seconds(match.games)
    return Job.objects.create(
        season=match.season,
        match=match,
        priority=priority,
        runtimes=_needed_runtimes(line_up),
        has_uploads=not all(entry.bot.is_house or entry.bot.is_remote for entry in line_up),
        entrant_id=entrant_id,
        expected_seconds=seconds,
        is_short=is_awaited and seconds <= SHORT_SECONDS,
    )


def queue_batch(
    comparison: Comparison, opponents: Sequence[Version], games: int, expected_seconds: float
) -> Job:
    comparison.season.require_lock()
    digests = [version.digest for version in opponents]
    return Job.objects.create(
        season=comparison.season,
        batch=Batch.objects.create(comparison=comparison, opponents=digests, games=games),
        priority=Job.Priority.PRACTICE,
        entrant_id=comparison.bot.entrant_id(entrant_ids_in(comparison.bot.league_id)),
        expected_seconds=expected_seconds,
        runtimes=_needed_runtimes([comparison.new, comparison.old, *opponents]),
        has_uploads=True,
    )


def claimable_jobs(workers: Sequence[Worker]) -> QuerySet[Job]:
    """Return the jobs that one of these workers could start now."""
    jobs = Job.objects.filter(state=Job.State.WAITING, due_at__lte=timezone.now())
    jobs = jobs.filter(Q(season__league__is_paused=False) | Q(version__isnull=False))
    jobs = jobs.exclude(_follows_a_running_run())
    runnable = Q(pk__in=[])
    for runtimes, has_uploads in jobs.values_list("runtimes", "has_uploads").distinct():
        spare_memory = {
            worker.spare_memory_mb
            for worker in workers
            if worker.can_run(runtimes.split(), has_uploads=has_uploads)
        }
        for spare_mb in spare_memory:
            runnable |= Q(runtimes=runtimes, has_uploads=has_uploads) & _fits_lane(spare_mb)
    return jobs.filter(runnable)


def has_jobs_on_the_clock() -> bool:
    """Tell whether a job's lease may run out, or its pause before a retry may end."""
    pausing = Q(state=Job.State.WAITING, due_at__gt=timezone.now())
    return Job.objects.filter(Q(state=Job.State.RUNNING) | pausing).exists()


def checks_a_superseded_version() -> Exists:
    """Build the test for a check whose bot has been given a later choice since the upload.

    That version will not play, so its check can wait. A late upload is no choice, and so
    supersedes nothing.
    """
    later_choices = Entry.objects.filter(
        season=OuterRef("season"),
        bot=OuterRef("version__bot"),
        chosen_at__gt=OuterRef("version__uploaded_at"),
    )
    return Exists(later_choices)


def checks_a_possible_entry() -> Q:
    """Build the test for a check that, once passed, would make its version the one that plays.

    An upload brings back a bot that was retired before it. The deadline is not looked at.
    """
    is_wanted = Q(version__bot__retired_at=None) | Q(
        version__bot__retired_at__lte=F("version__uploaded_at")
    )
    return Q(
        ~checks_a_superseded_version(),
        is_wanted,
        version__state__in=[Version.State.CHECKING, Version.State.UNCHECKED],
        version__bot__disqualified_at=None,
    )


def _follows_a_running_run() -> Exists:
    """A person has one game and one comparison playing at most, however often they press."""
    running = Job.objects.filter(
        state=Job.State.RUNNING, run__user=OuterRef("run__user"), run__kind=OuterRef("run__kind")
    )
    return Exists(running)


def _fits_lane(spare_mb: int | None) -> Q:
    """Select the short jobs whose bots could all use their whole limit. None is for any job."""
    if spare_mb is None:
        return Q()
    # In a run, house bots play inside the worker.
    has_one_bot = Q(version__isnull=False) | Q(run__is_against_house=True)
    one_fits = has_one_bot & Q(season__memory_mb__lte=spare_mb)
    match_fits = Q(season__memory_mb__lte=spare_mb / F("season__seats"))
    return Q(is_short=True) & (one_fits | match_fits)


def _needed_runtimes(playing: Iterable[Entry | Version]) -> str:
    return " ".join(sorted({need for each in playing for need in each.needs}))
