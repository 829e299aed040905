"""A version's life. Callers hold a transaction and the season's lock, except to store files."""

from django.db.models import Max
from django.utils import timezone

from bullring_referee.bundles import Bundle
from bullring_site.bots.models import Bot, Entry, Version
from bullring_site.files import Drafts
from bullring_site.leagues.models import Season


def store_bundle(bundle: Bundle, files: Drafts) -> str:
    """The name of its file, which all versions with its digest share."""
    stored = Version.objects.filter(digest=bundle.digest).values_list("bundle", flat=True).first()
    return stored or files.save(f"bundles/{bundle.digest}.zip", bundle.to_zip())


def record_upload(bot: Bot, digest: str, file: str) -> Version:
    """The bot's version with this digest, which is new only if the digest is."""
    version = bot.versions.filter(digest=digest).first()
    if version is None:
        last = bot.versions.aggregate(last=Max("number", default=0))["last"]
        version = Version(bot=bot, number=last + 1, digest=digest, bundle=file)
    version.uploaded_at = timezone.now()
    version.save()
    return version


def accept(season: Season, version: Version) -> None:
    """It becomes the active version, unless a later upload has passed its check first."""
    version.state = Version.State.ACCEPTED
    version.save()
    entry, _ = Entry.objects.get_or_create(season=season, bot=version.bot, version=version)
    active = season.entries.filter(bot=version.bot, is_active=True)
    if entry.is_active or active.filter(version__uploaded_at__gt=version.uploaded_at).exists():
        return
    active.update(is_active=False)
    entry.is_active = True
    entry.save(update_fields=["is_active"])
    season.mark_changed()
