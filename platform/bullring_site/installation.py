"""These steps prepare an installation to run: they check its storage and update its database."""

from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.urls import reverse

from bullring_site.accounts.first_admin import new_setup_token
from bullring_site.bots.house import sync_house_bots
from bullring_site.common.storage import StorageError
from bullring_site.jobs import leases
from bullring_site.jobs.models import Attempt
from bullring_site.leagues.models import League, Season
from bullring_site.seasons.allowed_terms import enforce_caps
from bullring_site.seasons.league_setup import LeagueDetails, create_league

DEMO = "demo"
"""This is the slug of the demo league."""


def update(*, demo: bool) -> None:
    """Bring the database and the house bots in step with this release.

    With `demo`, also create the demo league if it is missing. Raises ImproperlyConfigured if the
    database or the file storage cannot be used.
    """
    connect()
    _check_storage()
    call_command("migrate", interactive=False, verbosity=0)
    enforce_caps()
    for season in Season.objects.current().filter(archived_at=None):
        sync_house_bots(season)
    if demo and not League.objects.filter(slug=DEMO).exists():
        create_league(LeagueDetails("Demo"))


def release_attempts() -> None:
    """Put running jobs back in the queue after a backup is restored.

    No worker has them any more, and that counts as no job's failure.
    """
    for attempt in Attempt.objects.filter(state=Attempt.State.RUNNING):
        leases.release(attempt)


def admin_path() -> str | None:
    """Return a fresh path at which to become the first admin, or None if there is an admin."""
    token = new_setup_token()
    # Loading every route, with the API's schemas, would hold up the start for half a second.
    routes = "bullring_site.pages.accounts.urls"
    return reverse("setup", routes, args=[token]) if token else None


def connect() -> None:
    """Open the database, or raise ImproperlyConfigured with advice for the operator."""
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        reason = str(error).strip().partition("\n")[0]
        raise ImproperlyConfigured(
            f"Cannot open the database ({reason}). Check DATABASE_URL, and that its server runs."
        ) from None


def _check_storage() -> None:
    try:
        default_storage.delete(default_storage.save("probe", ContentFile(b"probe")))
    except StorageError as error:
        raise ImproperlyConfigured(
            f"Cannot store files ({error}). Check the disk's room, or the BULLRING_S3 settings."
        ) from None
