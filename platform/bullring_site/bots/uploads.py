"""From a contestant's file to a version that waits for its check."""

import re

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from bullring_referee.bundles import Bundle, BundleError, read_upload
from bullring_site.accounts.models import User
from bullring_site.bots import versions
from bullring_site.bots.models import MAX_NAME_LENGTH, Bot, Version
from bullring_site.files import drafts
from bullring_site.jobs.queue import queue_check
from bullring_site.leagues.models import Season


def upload(season: Season, owner: User, name: str, file_name: str, data: bytes) -> Version:
    """Add a version to the owner's bot of this name, making the bot if need be.

    Files that the bot already has are that version again: it becomes active if it was accepted,
    and is otherwise checked once more. Raises ValidationError about `name` or `file`.
    """
    _check_name(name)
    bundle = _read(file_name, data, season)
    with drafts() as files:
        file = versions.store_bundle(bundle, files)
        with transaction.atomic():
            season.lock()
            version = versions.record_upload(_own_bot(season, owner, name), bundle.digest, file)
            if version.state == Version.State.ACCEPTED:
                versions.accept(season, version)
            else:
                queue_check(season, version)
    return version


def _check_name(name: str) -> None:
    # ASCII only: other scripts have letters that look like a colon, or like another bot's name.
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name) or len(name) > MAX_NAME_LENGTH:
        problem = _(
            "Use up to %(limit)d Latin letters, digits, hyphens and underscores, "
            "starting with a letter or a digit."
        )
        raise ValidationError({"name": problem % {"limit": MAX_NAME_LENGTH}})
    if re.match(r"house($|[_-])", name, re.IGNORECASE):
        raise ValidationError({"name": _("That would look like a house bot. Pick another name.")})


def _read(file_name: str, data: bytes, season: Season) -> Bundle:
    try:
        return read_upload(file_name, data, season.upload_bytes)
    except BundleError as error:
        raise ValidationError({"file": str(error)}) from None


def _own_bot(season: Season, owner: User, name: str) -> Bot:
    bot, _created = season.league.bots.get_or_create(
        name__iexact=name, defaults={"name": name, "owner": owner}
    )
    if bot.owner_id != owner.pk:
        problem = _("Somebody else has a bot of that name in this league. Pick another.")
        raise ValidationError({"name": problem})
    return bot
