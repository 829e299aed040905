import secrets
import uuid

from django.db import models
from django.urls import reverse

from bullring.engine import Rules

PERSON = 0
"""The person's seat."""


def new_seed() -> str:
    return secrets.token_hex(32)


class PersonGame(models.Model):
    """A game that a person plays. It has no owner: whoever has its address may play on."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    seed = models.CharField(max_length=64, default=new_seed)
    opponents = models.JSONField()
    """The house bot in each other seat, by name."""
    rounds = models.PositiveSmallIntegerField(null=True)
    """None for a game to 66."""

    turns = models.JSONField(default=list)
    """Each finished turn of the whole game, as `[cards, row_choice]`."""
    revealed = models.JSONField(default=list)
    """This turn's cards, while the person has a row to choose."""
    decisions = models.PositiveSmallIntegerField(default=0)
    """How many the person has made."""
    moved_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"game {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("play_game", args=[self.pk])

    @property
    def rules(self) -> Rules:
        return Rules(players=len(self.opponents) + 1, rounds=self.rounds)
