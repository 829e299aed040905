"""A version's life. Callers hold a transaction and the season's lock, except to store files."""

from datetime import datetime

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


def record_upload(bot: Bot, bundle: Bundle, file: str) -> Version:
    """The bot's version with this digest, which is new only if the digest is."""
    version = bot.versions.filter(digest=bundle.digest).first()
    if version is None:
        last = bot.versions.aggregate(last=Max("number", default=0))["last"]
        version = Version(bot=bot, number=last + 1, digest=bundle.digest, bundle=file)
        version.runtime = bundle.manifest.runtime
    version.uploaded_at = timezone.now()
    version.save()
    return version


def accept(season: Season, version: Version) -> None:
    """It becomes the active version, unless its owner has chosen otherwise since the upload."""
    version.state = Version.State.ACCEPTED
    version.save()
    choose(season, version, version.uploaded_at)


def choose(season: Season, version: Version, at: datetime) -> None:
    """The owner wanted it to play as of this time, which ends a benching for faults."""
    entry, _ = Entry.objects.get_or_create(season=season, bot=version.bot, version=version)
    entry.chosen_at = at
    if entry.benched == Entry.Benched.FAULTS:
        entry.benched, entry.judged_since = "", timezone.now()
    entry.save(update_fields=["chosen_at", "benched", "judged_since"])
    Bot.objects.filter(pk=version.bot_id, retired_at__lte=at).update(retired_at=None)
    settle(season, version.bot)


def settle(season: Season, bot: Bot) -> None:
    """Make the bot's latest choice its active version, unless that or the bot is kept out."""
    bot.refresh_from_db(fields=["retired_at", "disqualified_at", "is_secret"])
    is_out = bot.retired_at or bot.disqualified_at or bot.is_secret
    entries = season.entries.filter(bot=bot)
    chosen = entries.order_by("chosen_at", "pk").last()
    playing = [chosen.pk] if chosen and not chosen.benched and not is_out else []
    changes = entries.filter(is_active=True).exclude(pk__in=playing).update(is_active=False)
    changes += entries.filter(is_active=False, pk__in=playing).update(is_active=True)
    if changes:
        season.mark_changed()
