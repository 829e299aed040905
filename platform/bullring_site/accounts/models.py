from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    may_organise = models.BooleanField(default=False)
    """Whether an admin has let them create leagues."""

    @property
    def is_admin(self) -> bool:
        return self.is_superuser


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
