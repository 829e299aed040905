"""The scheduler's loop does the site's background tasks, whenever there may be any.

What a scheduler remembers only saves it work, so any number of them may run.
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from functools import cache, partial
from random import Random

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.utils import timezone

from bullring_referee.worker.broker import LANE_QUEUE, BrokerError, Doorbell
from bullring_site.common.storage import StorageError
from bullring_site.cups.playing import seasons_of_running_cups
from bullring_site.environment import data_folder
from bullring_site.jobs import leases, workers
from bullring_site.jobs.queue import (
    claimable_jobs,
    has_jobs_on_the_clock,
)
from bullring_site.leagues.models import Season
from bullring_site.reports import making
from bullring_site.scheduler import batches, finals
from bullring_site.scheduler.changes import database_version
from bullring_site.scheduler.cups import CupAdvancer
from bullring_site.scheduler.planning import open_matches, queue_ladder_matches
from bullring_site.scheduler.refits import Refitter
from bullring_site.seasons import league_deletion
from bullring_site.startup import broker_url
from bullring_site.upkeep import pruning

LOOK_SECONDS = 0.2
"""This often the scheduler looks whether the database has changed, and ticks if it has."""
BUSY_TICK_SECONDS = 1.0
IDLE_TICK_SECONDS = 30.0
"""It ticks this often regardless: the former while a lease, a retry or a fit may fall due."""
SILENT_SECONDS = 35.0
"""An idle worker speaks by itself sooner than this. One of release 0.1.0 has to be woken."""
RETRY_SECONDS = 2.0
ROLL_CALL_SECONDS = 10.0
REPORT_SECONDS = 0.2
"""A tick works on reports for about this long. They then rest for as long as they took."""
PRUNE_SECONDS = 300.0
SWEEP_SECONDS = 24 * 3600.0
_SPARE_WAKE_UPS = 8
"""This many extra wake-ups may be sent, for workers that have not been heard from yet."""

logger = logging.getLogger(__name__)


def run(stop: threading.Event) -> None:
    """Run the scheduler until `stop` is set, through any outage of the database or the broker."""
    doorbell = Doorbell(broker_url())
    scheduler = Scheduler(doorbell.ring, ring_lanes=partial(doorbell.ring, queue=LANE_QUEUE))
    pulse = data_folder() / "scheduler.pulse"
    ticked_version: object = None
    try:
        while not stop.is_set():
            if scheduler.is_tick_due or database_version() != ticked_version:
                # Drops a connection that an outage has broken.
                close_old_connections()
                ticked_version = database_version()
                scheduler.tick()
                if scheduler.is_well:
                    with suppress(OSError):
                        pulse.touch()  # For a health check.
            stop.wait(LOOK_SECONDS)
    finally:
        connection.close()


class Scheduler:
    """A scheduler runs each background task when it is due.

    `ring` wakes that many slots, and `ring_lanes` that many extra lanes.
    """

    def __init__(
        self,
        ring: Callable[[int], None],
        clock: Callable[[], float] = time.monotonic,
        ring_lanes: Callable[[int], None] = lambda _count: None,
    ) -> None:
        self._ring = ring
        self._ring_lanes = ring_lanes
        self._clock = clock
        self._refitter = Refitter(clock)
        self._cups = CupAdvancer()
        self._is_busy = False
        self._has_reports_to_make = False
        self._rng = Random()
        # The first sweep waits an hour, to leave time to notice a wrong database or bucket.
        self._due_at: dict[str, float] = {"sweep stray files": clock() + SWEEP_SECONDS / 24}
        self._failing_tasks: set[str] = set()
        # By season, the facts under which its queue was last filled.
        self._planned_under: dict[int, object] = {}

    @property
    def is_well(self) -> bool:
        """The scheduler is well unless one of its tasks is failing."""
        return not self._failing_tasks

    @property
    def is_tick_due(self) -> bool:
        """This is true if the passing of time alone calls for a tick."""
        return self._is_due("tick")

    def tick(self) -> None:
        """Run every task that is due. A task that fails does not stop the others."""
        self._is_busy = False
        self._run_if_due("reclaim leases", leases.reclaim_expired)
        self._run_if_due("refit ratings", self._refit)
        # Read once a tick, and within a task, which logs an outage.
        fleet = cache(workers.current_fleet)
        self._run_if_due("plan matches", lambda: self._plan_ladders(fleet()))
        self._run_if_due("feed finals", lambda: self._feed_finals(fleet()))
        self._run_if_due("play cups", lambda: self._play_cups(fleet()))
        self._run_if_due("plan comparisons", lambda: self._plan_comparisons(fleet()))
        self._run_if_due("wake workers", lambda: self._wake_workers(fleet()))
        self._run_if_due("clear deleted leagues", self._clear_deleted_leagues)
        self._run_if_due("prune", self._prune)
        if self._run_if_due("sweep stray files", pruning.sweep):
            self._put_off("sweep stray files", SWEEP_SECONDS)
        self._run_if_due("make reports", self._make_reports)
        is_idle = self.is_well and not self._is_busy
        self._put_off("tick", IDLE_TICK_SECONDS if is_idle else BUSY_TICK_SECONDS)
        if self._has_reports_to_make:
            self._due_at["tick"] = min(self._due_at["tick"], self._due_at["make reports"])

    def _refit(self) -> None:
        unfitted = list(Season.including_hidden.unfitted())
        self._is_busy |= bool(unfitted)
        self._run_for_each("refit", unfitted, self._refitter.refit_if_worth_it)

    def _plan_ladders(self, fleet: workers.Fleet) -> None:
        jobs_by_season = defaultdict(set)
        for job in open_matches(fleet):
            jobs_by_season[job.season_id].add((job.pk, job.state))
        changed = [
            season
            for season in Season.objects.current().filter(archived_at=None)
            if self._planned_under.get(season.pk)
            != _planning_facts(season, jobs_by_season[season.pk], fleet)
        ]
        self._run_for_each(
            "plan", changed, lambda each: self._plan_ladder(each, jobs_by_season[each.pk], fleet)
        )

    def _plan_ladder(
        self, season: Season, jobs: set[tuple[int, str]], fleet: workers.Fleet
    ) -> None:
        queued = queue_ladder_matches(season, fleet, self._rng)
        jobs = jobs | {(job.pk, job.state) for job in queued}
        self._planned_under[season.pk] = _planning_facts(season, jobs, fleet)

    def _feed_finals(self, fleet: workers.Fleet) -> None:
        advance = partial(finals.advance_finals, fleet=fleet)
        self._run_for_each("feed", finals.unfinished_finals(), advance)

    def _play_cups(self, fleet: workers.Fleet) -> None:
        advance = partial(self._cups.advance_if_changed, fleet=fleet)
        self._run_for_each("play the cup in", seasons_of_running_cups(), advance)

    def _plan_comparisons(self, fleet: workers.Fleet) -> None:
        season_ids = set(batches.comparisons_needing_a_batch().values_list("season", flat=True))

        def queue_batches(season: Season) -> None:
            if fleet.runs_uploads and batches.room_for_batches(season.pk, fleet):
                batches.queue_batches(season, fleet, self._rng)

        seasons = Season.objects.in_bulk(season_ids).values()
        self._run_for_each("plan the comparisons of", seasons, queue_batches)

    def _wake_workers(self, fleet: workers.Fleet) -> None:
        wake_ups = claimable_jobs(fleet.workers).count()
        if fleet.lanes and wake_ups and (short_jobs := claimable_jobs(fleet.lanes).count()):
            self._ring_lanes(min(short_jobs, len(fleet.lanes)))
        # A worker must be heard from to be planned for.
        silent_since = timezone.now() - timedelta(seconds=SILENT_SECONDS)
        is_one_silent = any(worker.seen_at < silent_since for worker in fleet.workers)
        if not fleet.workers or (is_one_silent and self._is_due("roll call")):
            wake_ups = max(wake_ups, len(fleet.workers) + 1)
            self._put_off("roll call", ROLL_CALL_SECONDS)
        if wake_ups:
            self._ring(min(wake_ups, len(fleet.workers) + _SPARE_WAKE_UPS))
        self._is_busy |= bool(wake_ups) or is_one_silent or has_jobs_on_the_clock()

    def _clear_deleted_leagues(self) -> None:
        has_more = league_deletion.clear_deleted_leagues()
        self._is_busy |= has_more
        pause = RETRY_SECONDS if has_more else league_deletion.GRACE.total_seconds()
        self._put_off("clear deleted leagues", pause)

    def _prune(self) -> None:
        may_have_more = pruning.prune()
        self._is_busy |= may_have_more
        self._put_off("prune", RETRY_SECONDS if may_have_more else PRUNE_SECONDS)

    def _make_reports(self) -> None:
        began = self._clock()
        while has_worked := making.take_step():
            if (spent := self._clock() - began) >= REPORT_SECONDS:
                self._put_off("make reports", spent)
                break
        self._has_reports_to_make = has_worked

    def _run_for_each(
        self, verb: str, seasons: Iterable[Season], action: Callable[[Season], None]
    ) -> None:
        """Run a task for each season that needs it, and forget its failures for any other."""
        prefix = f"{verb} season "
        tasks = {f"{prefix}{season.pk}": season for season in seasons}
        for task in {each for each in self._due_at if each.startswith(prefix)} - tasks.keys():
            del self._due_at[task]
            self._failing_tasks.discard(task)
        for task, season in tasks.items():
            self._run_if_due(task, partial(action, season))

    def _run_if_due(self, task: str, action: Callable[[], None]) -> bool:
        """Return whether the task was due and worked. A task that keeps failing is logged once."""
        if not self._is_due(task):
            return False
        try:
            action()
        except Season.DoesNotExist:
            return False  # Finals were cancelled meanwhile, or a cup deleted.
        except Exception as error:
            self._put_off(task, RETRY_SECONDS)
            if task not in self._failing_tasks:
                is_outage = isinstance(error, DatabaseError | BrokerError | StorageError)
                logger.error("Cannot %s; will keep trying: %s", task, error, exc_info=not is_outage)
            self._failing_tasks.add(task)
            return False
        if task in self._failing_tasks:
            self._failing_tasks.remove(task)
            logger.info("Able to %s again.", task)
        return True

    def _is_due(self, task: str) -> bool:
        return task not in self._due_at or self._due_at[task] <= self._clock()

    def _put_off(self, task: str, seconds: float) -> None:
        self._due_at[task] = self._clock() + seconds


def _planning_facts(season: Season, jobs: set[tuple[int, str]], fleet: workers.Fleet) -> object:
    """Return all that a ladder's plan depends on. Until it changes, there is nothing to plan."""
    worker_sorts = {(worker.abilities, worker.runs_uploads) for worker in fleet.workers}
    return season.revision, season.fitted_revision, jobs, len(fleet.workers), worker_sorts
