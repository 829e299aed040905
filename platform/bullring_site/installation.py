"""Brings the database in step with this release."""

from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.urls import reverse

from bullring.engine import Rules
from bullring_site.accounts.services import new_setup_token
from bullring_site.bots.house import sync_house_bots
from bullring_site.jobs import workers
from bullring_site.leagues.models import League, Season
from bullring_site.leagues.services import create_league

DEMO = "demo"


def update(*, demo: bool) -> None:
    _connect()
    call_command("migrate", interactive=False, verbosity=0)
    for season in Season.objects.current():
        sync_house_bots(season)
    if demo and not League.objects.filter(slug=DEMO).exists():
        create_league("Demo", Rules(players=4, target=66))


def admin_path() -> str | None:
    token = new_setup_token()
    return reverse("setup", args=[token]) if token else None


def local_worker_token() -> str:
    return workers.replace_local_token()


def _connect() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        reason = str(error).strip().partition("\n")[0]
        raise ImproperlyConfigured(
            f"Cannot open the database ({reason}). Check DATABASE_URL, and that its server runs."
        ) from None
