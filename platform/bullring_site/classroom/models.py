from django.db import models

from bullring_site.bots.models import Bot
from bullring_site.leagues.models import Season


class Marking(models.Model):
    """What a season's bots are measured against. It holds for its finals too."""

    season = models.OneToOneField(Season, models.CASCADE, related_name="+")
    bars = models.ManyToManyField(Bot, related_name="+")
    low_bot = models.ForeignKey(Bot, models.CASCADE, null=True, related_name="+")
    low_mark = models.FloatField(default=60)
    high_bot = models.ForeignKey(Bot, models.CASCADE, null=True, related_name="+")
    high_mark = models.FloatField(default=100)

    def __str__(self) -> str:
        return f"marking of {self.season}"
