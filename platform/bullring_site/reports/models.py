"""These models store a report as what was found in each of its matches.

They hold no sums and no names. So when a match is voided or a bot loses its name, every report
follows at once.
"""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from bullring_site.bots.models import Entry
from bullring_site.matches.models import Seat


class Report(models.Model):
    """A report is on one entry of a ladder. Those of the bots above it are shown beside it.

    An entry has at most one that is ready, and one that is being made to replace it.
    """

    class Stage(models.TextChoices):
        COUNTING = "counting"
        ANALYSING = "analysing"
        READY = "ready"

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="reports")
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.COUNTING, db_index=True)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["entry"], condition=~Q(stage="ready"), name="report_made_once"
            )
        ]

    def __str__(self) -> str:
        return f"report {self.pk}"

    @property
    def is_ready(self) -> bool:
        return self.stage == self.Stage.READY


class Finding(models.Model):
    """A finding is what a report has learned from its entry's seat in one match."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="findings")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    counts = models.JSONField(null=True)
    """These are the fields of `HeadCounts`, once the match has been counted."""
    sample = models.JSONField(default=list)
    """These are the rounds that the count drew for the analysis, each as `[game, round]`."""
    losses = models.JSONField(default=list)
    """This has a `RoundLoss` for each of those that has been analysed, in the same order."""
    rounds_left = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"finding {self.pk} of report {self.report_id}"
