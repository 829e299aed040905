"""The house bots come with the release, and are stored as ordinary bots of each league."""

from django.db import transaction
from django.utils import timezone

from bullring_referee import house
from bullring_site.bots import versions
from bullring_site.bots.models import HOUSE_PREFIX, ON_REQUEST, Bot, Entry
from bullring_site.common.files import drafts
from bullring_site.leagues.models import League, Season

ORIGIN = f"{HOUSE_PREFIX}random"
"""This bot is the origin of the rating scale: its rating is shown as 1000."""


def all_house_bots() -> list[str]:
    return [HOUSE_PREFIX + name for name in house.NAMES]


def excludable_house_bots() -> list[str]:
    """Return the names of the house bots that sit on a ladder unless its league keeps them off."""
    return [name for name in all_house_bots() if name != ORIGIN and name not in ON_REQUEST]


def addable_house_bots() -> list[str]:
    """Return the names of the house bots that sit on a ladder only if its league adds them."""
    return [name for name in all_house_bots() if name in ON_REQUEST]


def house_bots_of(league: League) -> list[str]:
    """Return the names of the house bots that sit on the league's ladder."""
    kept = (name for name in excludable_house_bots() if name not in league.excluded_house_bots)
    added = (name for name in addable_house_bots() if name in league.added_house_bots)
    return [ORIGIN, *kept, *added]


def entries_on_call(season: Season) -> list[Entry]:
    """Return the entries of the house bots that are off the ladder, but can be named to play."""
    entries = season.entries.filter(bot__name__in=addable_house_bots())
    oldest_first = entries.select_related("bot", "version", "rating").order_by("chosen_at", "pk")
    latest_by_bot = {entry.bot_id: entry for entry in oldest_first}
    return [entry for entry in latest_by_bot.values() if not entry.is_active]


def sync_house_bots(season: Season) -> None:
    """Enter this release's house bots in the season: active if on its ladder, or else on call.

    They ship with the release, so they need no check.
    """
    with drafts() as files, transaction.atomic():
        season.lock()
        season.league.refresh_from_db(fields=["excluded_house_bots", "added_house_bots"])
        seated = house_bots_of(season.league)
        active = season.entries.filter(is_active=True, bot__name__startswith=HOUSE_PREFIX)
        digests = dict(active.values_list("bot__name", "version__digest"))
        for entry in entries_on_call(season):
            if entry.bot.name not in seated:
                digests[entry.bot.name] = entry.version.digest
        for name in dict.fromkeys(seated + addable_house_bots()):
            bundle = house.house_bundle(name.removeprefix(HOUSE_PREFIX))
            if digests.get(name) != bundle.digest:
                bot, _ = Bot.objects.get_or_create(league=season.league, name=name)
                bundle_file = versions.store_bundle(bundle, files)
                now = timezone.now()
                version = versions.record_upload(season, bot, bundle, bundle_file, now)
                versions.accept(season, version, now)
        # This comes last, since accepting a version makes it active.
        if active.exclude(bot__name__in=seated).update(is_active=False):
            season.mark_changed()
