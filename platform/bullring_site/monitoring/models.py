from collections.abc import Mapping

from django.db import models


class Total(models.Model):
    """A season's running count for the metrics, which so need not read its matches."""

    season = models.BigIntegerField()
    """No foreign key, since a count must not fall when finals are cancelled."""
    name = models.CharField(max_length=32)
    count = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["season", "name"], name="total_name")]

    def __str__(self) -> str:
        return f"{self.name}: {self.count}"

    @classmethod
    def add(cls, season: int, counts: Mapping[str, int]) -> None:
        """The caller holds the season's lock."""
        for name, count in counts.items():
            if not cls.objects.filter(season=season, name=name).update(
                count=models.F("count") + count
            ):
                cls.objects.create(season=season, name=name, count=count)
