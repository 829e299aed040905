"""The leaderboard, for pages and the API alike."""

from django.db.models import QuerySet

from bullring_site.bots.models import Entry
from bullring_site.leagues.models import Season
from bullring_site.ratings.models import Rating


def standings(season: Season) -> QuerySet[Rating]:
    """The ratings of the active versions, best first, and the main group before any other."""
    return (
        Rating.objects.filter(entry__season=season, entry__is_active=True)
        .select_related("entry__version", "entry__bot__owner", "entry__bot__league")
        .order_by("group", "-rating", "entry")
    )


def unrated(season: Season) -> QuerySet[Entry]:
    """The active versions that still wait for a result."""
    return (
        season.entries.filter(is_active=True, rating__isnull=True)
        .select_related("version", "bot__owner", "bot__league")
        .order_by("pk")
    )
