"""What the `bullring` command calls. Unlike the rest of the site, it imports before `setup`.

A bad setting raises ImproperlyConfigured, with the fix in its message.
"""

import os
import secrets
import tempfile
from dataclasses import dataclass, field
from datetime import datetime

import django
from django.apps import apps
from django.core.exceptions import ImproperlyConfigured

from bullring_site import environment


@dataclass(frozen=True)
class Prepared:
    admin_path: str | None = field(repr=False)
    """Where the first admin picks a name and a password; None once there is an admin."""


@dataclass(frozen=True)
class TokenSummary:
    name: str
    created_at: datetime
    seen_at: datetime | None
    """When a worker last used it."""


def setup() -> None:
    """Configure Django, after which the rest of the site can be imported."""
    if apps.ready:
        return
    environment.check_spelling()
    environment.broker_url()
    if not environment.secret_key():
        raise ImproperlyConfigured(
            f"There is no secret key in {environment.data_folder()}. Point BULLRING_DATA at the "
            "data folder, run `bullring migrate` once to make one, or set BULLRING_SECRET_KEY."
        )
    # Another project's settings, left in the shell, must not win.
    os.environ["DJANGO_SETTINGS_MODULE"] = "bullring_site.settings"
    django.setup()


def broker_url() -> str:
    # Celery is slow to import, and the web server never needs it.
    from bullring_referee.worker.broker import sqlite_broker_url

    return environment.broker_url() or sqlite_broker_url(
        environment.data_folder() / "broker.sqlite3"
    )


def prepare(*, demo: bool) -> Prepared:
    """Make the installation ready to serve, keeping all that it holds."""
    make_data_folder()
    setup()
    from bullring_site import installation

    installation.update(demo=demo)
    return Prepared(installation.admin_path())


def local_worker_token() -> str:
    """For the workers that run beside the site. The one before it no longer works."""
    from bullring_site.jobs import workers

    return workers.replace_local_token()


def create_worker_token(name: str) -> str:
    """The token, which cannot be shown again. Raises ValueError if the name will not do."""
    setup()
    from bullring_site.jobs import workers

    return workers.create_token(name)


def list_worker_tokens() -> list[TokenSummary]:
    setup()
    from bullring_site.jobs import workers

    return [TokenSummary(*row) for row in workers.list_tokens()]


def revoke_worker_token(name: str) -> None:
    """Its workers' jobs wait again at once. Raises ValueError if there is no such token."""
    setup()
    from bullring_site.jobs import workers

    workers.revoke_token(name)


def make_data_folder() -> None:
    folder = environment.data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Made even if there is a key, to find out now whether the folder can be written.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            if not environment.secret_key():
                print(secrets.token_urlsafe(48), file=draft, flush=True)
                os.fsync(draft.fileno())
                # A link appears whole, and never replaces a key.
                os.link(draft.name, environment.secret_file())
        if environment.database()["NAME"] == str(environment.sqlite_file()):
            # It holds sessions and seeds, and the folder may be one that others can read.
            environment.sqlite_file().touch(mode=0o600)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder}: {error.strerror}. "
            "Choose another with --data or BULLRING_DATA."
        ) from None
