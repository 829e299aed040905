"""Keeps one season's short queue of matches filled."""

from collections import Counter
from dataclasses import replace
from random import Random

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bullring.engine import HAND_SIZE
from bullring_site import ranking
from bullring_site.bots.models import Entry
from bullring_site.jobs.models import OPEN_STATES, Job
from bullring_site.jobs.queue import queue_match
from bullring_site.jobs.workers import Fleet
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Seat
from bullring_site.ratings.fitting import as_fitted
from bullring_site.ratings.models import Rating

MIN_DEPTH = 2
_HEADS_A_ROUND = 15
"""Roughly what the worst seat takes, to guess how long a game to a target lasts."""


def open_matches(fleet: Fleet) -> QuerySet[Job]:
    """Those that the fleet cannot run are left out, so that they hold up no others."""
    jobs = Job.objects.filter(state__in=OPEN_STATES, priority__gt=Job.Priority.CHECK)
    return jobs if fleet.runs_uploads else jobs.filter(has_uploads=False)


@transaction.atomic
def top_up(season: Season, fleet: Fleet, rng: Random) -> int:
    """Queue matches until one waits for each slot, or none is needed. Returns how many.

    A new version's matches have a queue of their own, so they never wait for room. Every season
    gets the same depth and jobs go out oldest first, so leagues take turns.
    """
    if not fleet.workers:
        return 0
    season.lock()
    # Read from the open jobs, which are few, rather than from the season's, which are many.
    jobs = [job for job in open_matches(fleet) if job.season_id == season.pk]
    waiting = Counter(job.priority for job in jobs if job.state == Job.State.WAITING)
    entries = _entries(season, fleet)
    field = _field(entries, jobs)
    fillers = [pk for pk, entry in entries.items() if entry.bot.is_house]

    queued = 0
    while line_up := ranking.plan(list(field.values()), fillers, season.seats, rng):
        priority = Job.Priority.NEW_VERSION if line_up.new else Job.Priority.LADDER
        if waiting[priority] >= max(MIN_DEPTH, len(fleet.workers)):
            break
        seated = [entries[pk] for pk in line_up.versions]
        queue_match(season, seated, _games(season, seated, new=line_up.new), priority)
        waiting[priority] += 1
        queued += 1
        for pk in set(line_up.versions):
            field[pk] = replace(field[pk], pending=field[pk].pending + 1)
    return queued


def _entries(season: Season, fleet: Fleet) -> dict[int, Entry]:
    active = season.entries.filter(is_active=True).select_related("bot", "version", "rating")
    return {entry.pk: entry for entry in active if fleet.runs_uploads or entry.bot.is_house}


def _field(entries: dict[int, Entry], jobs: list[Job]) -> dict[int, ranking.Contender]:
    seats = Seat.objects.filter(match__in=[job.match_id for job in jobs])
    pending = Counter(entry for _, entry in set(seats.values_list("match", "entry")))
    now = timezone.now()
    return {
        pk: ranking.Contender(
            version=pk,
            owner=entry.bot.owner_id,
            rating=as_fitted(rating) if (rating := _rating(entry)) else None,
            matches=entry.matches,
            pending=pending[pk],
            idle_seconds=(now - entry.idle_since).total_seconds(),
        )
        for pk, entry in entries.items()
    }


def _games(season: Season, seated: list[Entry], *, new: bool) -> int:
    decisions = HAND_SIZE * (season.rounds or max(1, (season.target or 0) / _HEADS_A_ROUND))
    return ranking.tables_for(
        [_game_seconds(entry, decisions) for entry in seated],
        new=new,
        unknown=decisions * season.decision_seconds,
    )


def _game_seconds(entry: Entry, decisions: float) -> float | None:
    if (rating := _rating(entry)) and rating.decision_seconds is not None:
        # Forfeits cut games short, and would make a slow bot look fast.
        return max(rating.game_seconds, rating.decision_seconds * decisions)
    checked = entry.version.decision_seconds
    return checked * decisions if checked else None


def _rating(entry: Entry) -> Rating | None:
    return getattr(entry, "rating", None)
