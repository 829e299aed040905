from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    may_organise = models.BooleanField(default=False)
    """Whether an admin has let them create leagues."""
    deleted_at = models.DateTimeField(null=True)
    """A deleted account leaves this row, emptied, for the results that others' ratings rest on."""

    @property
    def is_admin(self) -> bool:
        return self.is_superuser

    def save(self, *arguments: Any, **named: Any) -> None:
        # Django's mark of a new password. It is clear when only the hash is being strengthened.
        is_changed = self.pk and getattr(self, "_password", None) is not None
        super().save(*arguments, **named)
        if is_changed:
            # Whoever knew the old one may have made a token with it.
            self.tokens.all().delete()


class SetupToken(models.Model):
    """Lets its holder become the first admin."""

    hash = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return f"setup token {self.pk}"


class PersonalToken(models.Model):
    """Stands for its user in the API. Revoking it deletes it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=64)
    hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name
