from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    @property
    def is_admin(self) -> bool:
        return self.is_superuser


class SetupToken(models.Model):
    """Lets its holder become the first admin."""

    hash = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return f"setup token {self.pk}"
