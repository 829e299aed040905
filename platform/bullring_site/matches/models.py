from django.db import models
from django.urls import reverse

from bullring_site.bots.models import Bot, Entry
from bullring_site.leagues.models import Season


class Match(models.Model):
    season = models.ForeignKey(Season, models.CASCADE, related_name="matches", db_index=False)
    games = models.PositiveIntegerField()
    finished_at = models.DateTimeField(null=True)
    """None until its result counts. The fields below, and its seats' tallies, are set with it."""
    clean_games = models.PositiveIntegerField(default=0)
    rounds = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    replay = models.FileField(max_length=200, blank=True)

    class Meta:
        indexes = [models.Index(fields=["season", "-id"], name="match_recent")]

    def __str__(self) -> str:
        return f"match {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.season.league.slug, self.pk])


class Seat(models.Model):
    """One seat of a match, with its `SeatTally` and its `SeatReport`."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    index = models.PositiveSmallIntegerField()
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="seats", db_index=False)
    bot = models.ForeignKey(Bot, models.CASCADE, related_name="seats", db_index=False)
    """The entry's, repeated so that one index finds a bot's latest matches."""

    heads = models.PositiveIntegerField(default=0)
    wins = models.FloatField(default=0)
    places = models.PositiveIntegerField(default=0)
    beaten = models.FloatField(default=0)
    ahead_of = models.JSONField(default=list)
    forfeits = models.PositiveIntegerField(default=0)
    faults = models.JSONField(default=dict)
    faulted_games = models.PositiveIntegerField(default=0)
    decisions = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)

    problem = models.TextField(blank=True)
    log = models.FileField(max_length=200, blank=True)
    notes = models.FileField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "index"], name="seat_index")]
        indexes = [
            models.Index(fields=["bot", "-match"], name="seat_recent_of_bot"),
            models.Index(fields=["entry", "-match"], name="seat_recent_of_entry"),
        ]

    def __str__(self) -> str:
        return f"seat {self.number} of match {self.match_id}"

    @property
    def number(self) -> int:
        return self.index + 1

    @property
    def mean_place(self) -> float:
        return self.places / self.match.games

    @property
    def heads_per_round(self) -> float:
        return self.heads / self.match.rounds

    @property
    def win_share(self) -> float:
        return self.wins / self.match.games

    @property
    def decision_seconds(self) -> float | None:
        return self.seconds / self.decisions if self.decisions else None
