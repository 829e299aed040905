from django.conf import settings
from django.db import models

from bullring_site.leagues.models import League


class PasswordCode(models.Model):
    """Lets its holder choose the account's password, once."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    hash = models.CharField(max_length=64, unique=True)
    league = models.ForeignKey(League, models.CASCADE, null=True, related_name="+")
    """Whose organiser issued it. None if an admin did."""
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"password code for {self.user}"
