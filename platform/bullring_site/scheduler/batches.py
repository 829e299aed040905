"""These functions keep a season's running comparisons supplied with batches."""

from random import Random

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from bullring_site.bots.models import Entry
from bullring_site.jobs.models import OPEN_STATES, Job, Worker
from bullring_site.jobs.queue import claimable_jobs, queue_batch
from bullring_site.jobs.workers import Fleet
from bullring_site.leagues.memberships import entrant_ids_in
from bullring_site.leagues.models import Season
from bullring_site.matches.comparison_results import MAX_GAMES
from bullring_site.matches.models import Comparison
from bullring_site.matches.sizing import games_for, match_cost
from bullring_site.scheduler.planning import queue_depth


def comparisons_needing_a_batch() -> QuerySet[Comparison]:
    """Return the running comparisons that have no batch under way, the longest idle first."""
    under_way = Job.objects.filter(batch__comparison=OuterRef("pk"), state__in=OPEN_STATES)
    running = Comparison.objects.filter(state=Comparison.State.RUNNING)
    return running.filter(~Exists(under_way)).order_by("idle_since")


def room_for_batches(season_id: int, fleet: Fleet) -> int:
    """Return how many more of the season's batches may wait in the queue."""
    waiting = claimable_jobs(fleet.workers).filter(season=season_id, batch__isnull=False)
    return max(0, queue_depth(fleet) - waiting.count())


@transaction.atomic
def queue_batches(season: Season, fleet: Fleet, rng: Random) -> None:
    """Queue a batch for each of the season's comparisons that needs one, while there is room."""
    season.lock()
    room = room_for_batches(season.pk, fleet)
    candidates = _active_entries(season)
    if season.is_frozen:
        candidates = [entry for entry in candidates if entry.bot.is_yardstick]
    comparisons = comparisons_needing_a_batch().filter(season=season)
    for comparison in comparisons.select_related("bot", "new", "old"):
        if room and _try_to_queue_batch(comparison, candidates, fleet, rng):
            room -= 1


def _try_to_queue_batch(
    comparison: Comparison, candidates: list[Entry], fleet: Fleet, rng: Random
) -> bool:
    season = comparison.season
    versions = [comparison.new, comparison.old]
    needs = [*comparison.new.needs, *comparison.old.needs]
    able_workers = [
        worker for worker in fleet.most_capable() if worker.can_run(needs, has_uploads=True)
    ]
    if not able_workers:
        return False
    opponents = _draw_opponents(comparison, _runnable(candidates, rng.choice(able_workers)), rng)
    if len(opponents) < season.seats - 1:
        return False
    pair = season.entries.filter(version__in=versions).select_related("bot", "version", "rating")
    # Each version meets the opponents in a match of its own.
    seated = [*pair, *opponents, *opponents]
    games = games_for(season, seated, earlier_matches=comparison.line_ups)
    games = min(games, MAX_GAMES - comparison.games)
    seconds = match_cost(season, seated).seconds(games)
    queue_batch(comparison, [entry.version for entry in opponents], games, seconds)
    return True


def _draw_opponents(comparison: Comparison, candidates: list[Entry], rng: Random) -> list[Entry]:
    """Draw opponents by lot: at most one bot of each entrant, and fillers in any seats left."""
    entrant_ids = entrant_ids_in(comparison.bot.league_id)
    wanted = comparison.season.seats - 1
    seated_entrant_ids = {comparison.bot.entrant_id(entrant_ids)}
    drawn: list[Entry] = []
    for entry in rng.sample(candidates, len(candidates)):
        entrant_id = entry.bot.entrant_id(entrant_ids)
        if len(drawn) < wanted and (entrant_id is None or entrant_id not in seated_entrant_ids):
            drawn.append(entry)
            seated_entrant_ids.add(entrant_id)
    if fillers := [entry for entry in candidates if entry.bot.is_filler]:
        drawn += rng.choices(fillers, k=wanted - len(drawn))
    return drawn


def _active_entries(season: Season) -> list[Entry]:
    return list(season.entries.filter(is_active=True).select_related("bot", "version", "rating"))


def _runnable(entries: list[Entry], worker: Worker) -> list[Entry]:
    """Return the entries that the worker can run."""
    return [
        entry
        for entry in entries
        if worker.can_run(entry.needs, has_uploads=not entry.bot.is_house)
    ]
