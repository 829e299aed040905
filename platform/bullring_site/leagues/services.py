from collections.abc import Sequence
from itertools import chain, count

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from bullring.engine import Rules
from bullring_referee.bundles import UPLOAD_BYTES
from bullring_referee.limits import MEGABYTE, Limits
from bullring_site.bots.house import sync_house_bots
from bullring_site.jobs.runtimes import offered
from bullring_site.leagues.models import League, Season

MAX_QUOTA = 1000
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


def runtimes_to_pick_from(season: Season) -> list[str]:
    """Those on offer, and any that the league took while they were."""
    return sorted({runtime.name for runtime in offered()} | set(season.runtimes))


def change_settings(
    season: Season,
    *,
    runtimes: Sequence[str],
    allows_remote_bots: bool,
    comparisons_a_day: int,
    unrated_matches_a_day: int,
) -> None:
    """No runtimes means all. Versions that are playing play on. Raises ValidationError."""
    known = runtimes_to_pick_from(season)
    if unknown := sorted(set(runtimes) - set(known)):
        problem = _("No worker offers the runtime “%(runtime)s”. There are: %(known)s.")
        raise ValidationError(
            {"runtimes": problem % {"runtime": unknown[0], "known": ", ".join(known)}}
        )
    Season.objects.filter(pk=season.pk).update(
        runtimes=sorted(set(runtimes)),
        allows_remote_bots=allows_remote_bots,
        comparisons_a_day=comparisons_a_day,
        unrated_matches_a_day=unrated_matches_a_day,
    )
    season.refresh_from_db()


def _create_with_free_slug(name: str) -> League:
    stem = slugify(name)[:40].strip("-") or "league"
    slugs = chain([] if stem in _RESERVED_SLUGS else [stem], (f"{stem}-{n}" for n in count(2)))
    tries = (League.objects.get_or_create(slug=slug, defaults={"name": name}) for slug in slugs)
    return next(league for league, created in tries if created)
