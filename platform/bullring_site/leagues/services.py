from itertools import chain, count

from django.db import transaction
from django.utils.text import slugify

from bullring.engine import Rules
from bullring_referee.bundles import UPLOAD_BYTES
from bullring_referee.limits import MEGABYTE, Limits
from bullring_site.bots.house import sync_house_bots
from bullring_site.leagues.models import League, Season

_RESERVED_SLUGS = {"new"}


@transaction.atomic
def create_league(name: str, rules: Rules, *, lenient: bool = False) -> Season:
    """A league with the house bots in it. Returns its first season."""
    limits = Limits()
    season = Season.objects.create(
        league=_create_with_free_slug(name),
        number=1,
        seats=rules.players,
        target=rules.target,
        rounds=rules.rounds,
        deck=rules.deck.value,
        automatic_rows=rules.automatic_rows,
        lenient=lenient,
        decision_seconds=limits.decision_seconds,
        start_seconds=limits.start_seconds,
        memory_mb=limits.memory_mb,
        upload_mb=UPLOAD_BYTES // MEGABYTE,
    )
    sync_house_bots(season)
    return season


def _create_with_free_slug(name: str) -> League:
    stem = slugify(name)[:40].strip("-") or "league"
    slugs = chain([] if stem in _RESERVED_SLUGS else [stem], (f"{stem}-{n}" for n in count(2)))
    tries = (League.objects.get_or_create(slug=slug, defaults={"name": name}) for slug in slugs)
    return next(league for league, created in tries if created)
