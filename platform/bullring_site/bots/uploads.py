"""From a contestant's file to a version that waits for its check."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from bullring_referee.bundles import Bundle, BundleError, read_upload
from bullring_referee.text import megabytes
from bullring_site.accounts.models import User
from bullring_site.bots import choices, names, versions
from bullring_site.bots.models import Version
from bullring_site.files import drafts
from bullring_site.jobs import runtimes
from bullring_site.jobs.queue import queue_check
from bullring_site.leagues.models import Season

_FORM_BYTES = 16 * 1024
"""Room for all of a request that is not the file."""


def upload(season: Season, owner: User, name: str, file_name: str, data: bytes) -> Version:
    """Add a version to the owner's bot of this name, making the bot if need be.

    Files that the bot already has are that version again: it becomes active if it was accepted,
    and is otherwise checked once more. Raises ValidationError, mostly about `name` or `file`.
    """
    names.check_name(name)
    bundle = _read(file_name, data, season)
    with drafts() as files:
        file = versions.store_bundle(bundle, files)
        with transaction.atomic():
            season.lock()
            version = versions.record_upload(names.own_bot(season, owner, name), bundle, file)
            choices.check_not_under_review(season, version)
            if version.state == Version.State.ACCEPTED:
                versions.accept(season, version)
            else:
                queue_check(season, version)
    return version


def is_too_big(request: HttpRequest, season: Season) -> bool:
    """Known before any of the body is read."""
    size = request.META.get("CONTENT_LENGTH", "")
    return size.isdecimal() and int(size) > season.upload_bytes + _FORM_BYTES


def too_big(season: Season) -> str:
    return _("The file is over the limit of %(limit)s.") % {"limit": megabytes(season.upload_bytes)}


def _read(file_name: str, data: bytes, season: Season) -> Bundle:
    try:
        bundle = read_upload(file_name, data, season.upload_bytes)
    except BundleError as error:
        raise ValidationError({"file": str(error)}) from None
    if problem := runtimes.refusal(season, bundle.manifest.runtime):
        raise ValidationError({"file": problem})
    return bundle
