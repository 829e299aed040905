from django.db import models

from bullring_site.bots.models import Entry


class Rating(models.Model):
    """All that the leaderboard says of an entry. Each fit replaces it."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="rating")

    # As in `ranking.Rating`.
    rating = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    best_rank = models.PositiveIntegerField(null=True)
    worst_rank = models.PositiveIntegerField(null=True)
    matches = models.PositiveIntegerField()
    clean_games = models.PositiveBigIntegerField()
    forfeits = models.PositiveBigIntegerField()
    provisional = models.BooleanField()
    group = models.PositiveIntegerField()

    # Means over every seat that it has had.
    mean_place = models.FloatField()
    heads_per_round = models.FloatField()
    win_share = models.FloatField()
    fault_rate = models.FloatField()
    """The share of its games in which it had a fault."""
    decision_seconds = models.FloatField(null=True)
    game_seconds = models.FloatField()

    def __str__(self) -> str:
        return f"{self.rating:.0f}"

    @property
    def games(self) -> int:
        """Those that bear on the rating: not the ones that only an opponent forfeited."""
        return self.clean_games + self.forfeits
