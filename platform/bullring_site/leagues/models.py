from typing import Self

from django.db import models
from django.db.models import Exists, F, OuterRef
from django.urls import reverse

from bullring.engine import Deck, Rules
from bullring_referee.limits import MEGABYTE, Limits


class League(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=80)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("league", args=[self.slug])


class SeasonQuerySet(models.QuerySet["Season"]):
    def current(self) -> Self:
        """Each league's latest season."""
        later = Season.objects.filter(league=OuterRef("league"), number__gt=OuterRef("number"))
        return self.filter(~Exists(later)).select_related("league")


class Season(models.Model):
    """Its row is also the lock for whatever changes its entries, matches or ratings."""

    league = models.ForeignKey(League, models.CASCADE, related_name="seasons")
    number = models.PositiveIntegerField()

    seats = models.PositiveSmallIntegerField()
    target = models.PositiveSmallIntegerField(null=True)
    rounds = models.PositiveSmallIntegerField(null=True)
    deck = models.CharField(max_length=16)
    automatic_rows = models.BooleanField()
    lenient = models.BooleanField()

    decision_seconds = models.FloatField()
    start_seconds = models.FloatField()
    memory_mb = models.PositiveIntegerField()
    upload_mb = models.PositiveIntegerField()

    runtimes = models.JSONField(default=list)
    """Those that it takes. If empty, all that workers offer."""
    allows_remote_bots = models.BooleanField(default=False)
    comparisons_a_day = models.PositiveSmallIntegerField(default=10)
    """For each owner, like the next."""
    unrated_matches_a_day = models.PositiveSmallIntegerField(default=20)

    revision = models.PositiveBigIntegerField(default=0)
    """Goes up whenever the results or the field change."""
    fitted_revision = models.PositiveBigIntegerField(default=0)

    objects = SeasonQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "number"], name="season_number")]

    def __str__(self) -> str:
        return f"{self.league}, season {self.number}"

    @property
    def rules(self) -> Rules:
        return Rules(
            players=self.seats,
            target=self.target,
            rounds=self.rounds,
            deck=Deck(self.deck),
            automatic_rows=self.automatic_rows,
        )

    @property
    def limits(self) -> Limits:
        return Limits(
            decision_seconds=self.decision_seconds,
            start_seconds=self.start_seconds,
            memory_mb=self.memory_mb,
        )

    @property
    def upload_bytes(self) -> int:
        return self.upload_mb * MEGABYTE

    def lock(self) -> None:
        """Until the transaction ends. On SQLite, every transaction has the only lock already."""
        Season.objects.select_for_update(no_key=True).values("pk").get(pk=self.pk)

    def mark_changed(self) -> None:
        """Ask for a new fit. This takes the lock too."""
        Season.objects.filter(pk=self.pk).update(revision=F("revision") + 1)
