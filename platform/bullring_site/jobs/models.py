from django.db import models
from django.db.models import Q
from django.utils import timezone

from bullring_referee.bundles.manifest import DEFAULT_RUNTIME
from bullring_site.bots.models import Version
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Match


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
    """One slot, as it described itself in its latest claim."""

    token = models.ForeignKey(WorkerToken, models.PROTECT, related_name="workers")
    name = models.TextField()
    runtimes = models.JSONField()
    runs_uploads = models.BooleanField()
    isolation = models.TextField()
    seen_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["token", "name"], name="worker_name")]

    def __str__(self) -> str:
        return self.name


class Job(models.Model):
    """The check of a version, or a match."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        SET_ASIDE = "set_aside"

    class Priority(models.IntegerChoices):
        """The lowest goes first."""

        CHECK = 10
        NEW_VERSION = 20
        LADDER = 30

    season = models.ForeignKey(Season, models.CASCADE, related_name="jobs")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="checks")
    match = models.OneToOneField(Match, models.CASCADE, null=True, related_name="job")
    priority = models.PositiveSmallIntegerField(choices=Priority)
    runtime = models.CharField(max_length=64, default=DEFAULT_RUNTIME)
    has_uploads = models.BooleanField()
    """False if only house bots take part."""

    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=timezone.now)
    """No worker gets it sooner."""
    failures = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["state", "priority", "id"], name="job_queue")]
        constraints = [
            models.CheckConstraint(
                condition=Q(version__isnull=True, match__isnull=False)
                | Q(version__isnull=False, match__isnull=True),
                name="job_is_check_or_match",
            )
        ]

    def __str__(self) -> str:
        return f"job {self.pk}"


OPEN_STATES = (Job.State.WAITING, Job.State.RUNNING)


class Attempt(models.Model):
    """One claim of a job. It leaves RUNNING once, and whoever moves it decides the job's fate."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        RELEASED = "released"
        FAILED = "failed"
        """The worker reported a platform fault."""
        REFUSED = "refused"
        """Its result did not hold."""
        LOST = "lost"
        """Its lease ran out."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="attempts")
    worker = models.ForeignKey(Worker, models.PROTECT, related_name="attempts")
    hash = models.CharField(max_length=64, unique=True)
    seed = models.BinaryField()
    state = models.CharField(max_length=16, choices=State, default=State.RUNNING)
    leased_until = models.DateTimeField()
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
