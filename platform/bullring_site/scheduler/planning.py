"""These functions keep each ladder's short queue of matches filled."""

from collections import Counter
from dataclasses import replace
from random import Random

from django.db import transaction

from bullring_referee import ranking
from bullring_site.jobs.models import OPEN_STATES, Job, Worker
from bullring_site.jobs.queue import queue_match
from bullring_site.jobs.workers import Fleet
from bullring_site.leagues.models import Season
from bullring_site.matches.sizing import games_for
from bullring_site.scheduler.field import read_field

MIN_DEPTH = 2


def queue_depth(fleet: Fleet) -> int:
    """Return how many matches a season keeps waiting: one a worker, and at least MIN_DEPTH."""
    return max(MIN_DEPTH, len(fleet.workers))


def open_matches(fleet: Fleet) -> list[Job]:
    """Return the jobs of the rated matches that are waiting or running.

    Jobs that no worker can run are left out, so that they hold up no others.
    """
    jobs = Job.objects.filter(state__in=OPEN_STATES, match__is_rated=True)
    able = Fleet(fleet.most_capable())
    return [job for job in jobs if able.can_run(job.runtimes.split(), has_uploads=job.has_uploads)]


@transaction.atomic
def queue_ladder_matches(season: Season, fleet: Fleet, rng: Random) -> list[Job]:
    """Queue matches until one waits for each slot, or none is needed. Return their jobs.

    New versions' matches have room of their own, and so does each version's very first. Each
    line-up is drawn from what one sort of worker can run, so that no job needs runtimes that
    nobody has together.
    """
    if not fleet.workers:
        return []
    season.lock()
    # Its rules may have changed, or it may have ended, since it was read.
    season.refresh_from_db()
    if season.archived_at:
        return []
    return [
        job for worker in fleet.most_capable() for job in _top_up_for(worker, season, fleet, rng)
    ]


def _top_up_for(worker: Worker, season: Season, fleet: Fleet, rng: Random) -> list[Job]:
    # Read from the open jobs, which are few, rather than from the season's, which are many.
    jobs = [job for job in open_matches(Fleet([worker])) if job.season_id == season.pk]
    waiting = Counter(
        (job.priority, job.is_short) for job in jobs if job.state == Job.State.WAITING
    )
    contenders, entrant_ids, house_ids, filler_ids = read_field(season, worker, jobs)
    queued = []
    while line_up := ranking.plan(list(contenders.values()), filler_ids, season.seats, rng):
        priority = Job.Priority.NEW_VERSION if line_up.new else Job.Priority.LADDER
        earlier_matches = contenders[line_up.focus].planned
        # Whoever uploaded a bot is waiting for its first rating.
        is_awaited = earlier_matches == 0 and line_up.focus not in house_ids
        if waiting[priority, is_awaited] >= queue_depth(fleet):
            break
        entries = season.entries.select_related("bot", "version", "rating").in_bulk(
            line_up.versions
        )
        seated = [entries[pk] for pk in line_up.versions]
        job = queue_match(
            season,
            seated,
            games_for(season, seated, earlier_matches),
            priority,
            entrant_id=entrant_ids[line_up.focus] if line_up.new else None,
            is_awaited=is_awaited,
        )
        waiting[priority, is_awaited] += 1
        queued.append(job)
        for pk in set(line_up.versions):
            contenders[pk] = replace(contenders[pk], pending=contenders[pk].pending + 1)
    return queued
