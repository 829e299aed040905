"""These models store workers and their tokens, jobs, and each attempt at a job."""

from collections.abc import Iterable
from typing import Literal

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bullring_referee.bundles.manifest import DEFAULT_RUNTIME
from bullring_site.bots.models import LATER_HOUSE_BOTS, Version, adapter_for
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Batch, Match
from bullring_site.runs.models import Run

RUNS = "job:run"
"""A run's job needs this ability, which workers of release 0.1.0 lack. No runtime has a colon."""


class WorkerToken(models.Model):
    name = models.CharField(max_length=64)
    hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(revoked_at=None), name="worker_token_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Worker(models.Model):
    """A worker is one slot that runs jobs, as it described itself in its latest claim."""

    token = models.ForeignKey(WorkerToken, models.PROTECT, related_name="workers")
    name = models.TextField()
    runtimes = models.JSONField()
    contents = models.JSONField(default=dict)
    protocols = models.JSONField(default=list)
    addable = models.JSONField(default=dict)
    architecture = models.TextField(default="")
    takes_runs = models.BooleanField(default=False)
    runs_uploads = models.BooleanField()
    isolation = models.TextField()
    seen_at = models.DateTimeField(db_index=True)
    spare_memory_mb = models.PositiveBigIntegerField(null=True)
    """This is None for an ordinary slot. An extra lane takes only short jobs that fit in it."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["token", "name"], name="worker_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_lane(self) -> bool:
        return self.spare_memory_mb is not None

    @property
    def abilities(self) -> frozenset[str]:
        """These are its runtimes and its adapters, as `Entry.needs` names them, and RUNS."""
        abilities = {*self.runtimes, *map(adapter_for, self.protocols)}
        if self.takes_runs:
            abilities.add(RUNS)
        # Without a sandbox a worker plays only its own house bots. One that takes runs has all.
        if self.runs_uploads or self.takes_runs:
            abilities.add(LATER_HOUSE_BOTS)
        return frozenset(abilities)

    def can_run(self, needs: Iterable[str], *, has_uploads: bool) -> bool:
        return self.abilities.issuperset(needs) and (self.runs_uploads or not has_uploads)


class Job(models.Model):
    """A job is the check of a version, a match, a batch of a comparison, or games of a run."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        SET_ASIDE = "set_aside", _("Set aside")
        CANCELLED = "cancelled", _("Cancelled")

    class Priority(models.IntegerChoices):
        """A priority is a line in a league's queue. `fair_shares` gives each its time."""

        CHECK = 10
        FINALS = 15
        NEW_VERSION = 20
        RUN = 25
        LADDER = 30
        PRACTICE = 40
        SUPERSEDED_CHECK = 50
        """This is never stored: a check is in this line while its bot plays a later choice."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="jobs")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="checks")
    match = models.OneToOneField(Match, models.CASCADE, null=True, related_name="job")
    batch = models.OneToOneField(Batch, models.CASCADE, null=True, related_name="job")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="jobs")
    priority = models.PositiveSmallIntegerField(choices=Priority)
    runtimes = models.TextField(default=DEFAULT_RUNTIME)
    """These are all the `needs` of the job's versions, sorted and separated by spaces."""
    has_uploads = models.BooleanField()
    """This is false if only house bots and remote bots take part."""

    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=timezone.now)
    """No worker gets the job before this time."""
    failures = models.PositiveSmallIntegerField(default=0)
    entrant_id = models.BigIntegerField(null=True)
    """The job's time is counted against this entrant. It is None for the league's own jobs."""
    expected_seconds = models.FloatField(default=1)
    is_short = models.BooleanField(default=False)
    """This is true if somebody is waiting for the job, and an extra lane may run it."""

    class Meta:
        indexes = [models.Index(fields=["state", "priority", "id"], name="job_queue")]
        constraints = [
            models.CheckConstraint(
                condition=Q(version__isnull=False, match=None, batch=None, run=None)
                | Q(version=None, match__isnull=False, batch=None, run=None)
                | Q(version=None, match=None, batch__isnull=False, run=None)
                | Q(version=None, match=None, batch=None, run__isnull=False),
                name="job_has_one_kind",
            )
        ]

    def __str__(self) -> str:
        return f"job {self.pk}"

    @property
    def kind(self) -> Literal["check", "match", "comparison", "run"]:
        if self.run_id:
            return "run"
        if self.version_id:
            return "check"
        return "match" if self.match_id else "comparison"


OPEN_STATES = (Job.State.WAITING, Job.State.RUNNING)
UNFINISHED_STATES = (*OPEN_STATES, Job.State.SET_ASIDE)


class Attempt(models.Model):
    """An attempt is one worker's claim of a job.

    Whoever moves it out of the state RUNNING decides what becomes of the job. Only an INTERRUPTED
    one can ever go back.
    """

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        RELEASED = "released"
        FAILED = "failed"
        """The worker reported a platform fault."""
        REFUSED = "refused"
        """The site refused the worker's result as impossible."""
        LOST = "lost"
        """The attempt's lease ran out."""
        INTERRUPTED = "interrupted"
        """Its worker was not heard from again after an outage of the site, which is to blame."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="attempts")
    worker = models.ForeignKey(Worker, models.PROTECT, related_name="attempts")
    hash = models.CharField(max_length=64, unique=True)
    seed = models.BinaryField()
    state = models.CharField(max_length=16, choices=State, default=State.RUNNING)
    leased_until = models.DateTimeField()
    listened_until = models.DateTimeField(default=timezone.now)
    """The site could last have heard a heartbeat at this time."""
    is_excused = models.BooleanField(default=False)
    """This is true if the site has been away since it last heard from the attempt."""
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    """This is None while it runs, and if its job was cancelled."""
    shares = models.JSONField(default=dict)
    """These are the keys of the shares that pay for its time, each with its weight."""
    reason = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "leased_until"], name="attempt_lease")]
        constraints = [
            models.UniqueConstraint(
                fields=["job"], condition=Q(state="running"), name="attempt_current"
            )
        ]

    def __str__(self) -> str:
        return f"attempt {self.pk} at job {self.job_id}"


class Share(models.Model):
    """A share counts the time that workers have spent on a league, a line of it, or an entrant."""

    key = models.CharField(max_length=64, primary_key=True)
    """This is "slots" or "lanes", followed by as much of "/LEAGUE/PRIORITY/ENTRANT" as applies."""
    used = models.FloatField(default=0)
    """These are its seconds so far, divided by its weight."""
    level = models.FloatField(default=0)
    """Each share below this one counts as having used at least this much."""

    def __str__(self) -> str:
        return f"share {self.key}"
