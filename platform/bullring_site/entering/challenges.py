"""A challenge is an unrated match that an owner asks for. A refusal is a ValidationError."""

from collections.abc import Sequence
from datetime import timedelta
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bullring_site.accounts.models import User
from bullring_site.bots.house import entries_on_call
from bullring_site.bots.models import Bot, Entry
from bullring_site.entering import activation, practice
from bullring_site.jobs.models import OPEN_STATES, Job
from bullring_site.jobs.queue import queue_match
from bullring_site.jobs.workers import current_fleet
from bullring_site.leagues.memberships import entrant_ids_in, users_of_entrant
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Match
from bullring_site.matches.sizing import games_for

MAX_REMOTE_GAMES = 32


@transaction.atomic
def start_challenge(
    season: Season, bot: Bot, user: User, opponents: Sequence[str] = (), number: int | None = None
) -> Match:
    """Queue an unrated match of the bot against the named opponents.

    The version with this `number` plays, or the latest accepted one if that is None. Fillers,
    drawn by lot, take the seats that are left.
    """
    practice.lock_for_practice(season, bot, user, in_public=True)
    line_up = [_own_entry(season, bot, number), *_opponents(season, bot, opponents)]
    _check_quota(season, user)
    local = [entry for entry in line_up if not entry.bot.is_remote]
    has_uploads = not all(entry.bot.is_house for entry in local)
    needs = [need for entry in local for need in entry.needs]
    if not current_fleet().can_run(needs, has_uploads=has_uploads):
        raise ValidationError(_("No worker that could run this match is running. Try again later."))
    games = games_for(season, line_up)
    if bot.is_remote:
        games = min(games, MAX_REMOTE_GAMES)
    entrant_id = bot.entrant_id(entrant_ids_in(season.league_id))
    job = queue_match(
        season,
        line_up,
        games,
        Job.Priority.PRACTICE,
        asked_by=user,
        entrant_id=entrant_id,
        is_awaited=True,
    )
    assert job.match
    return job.match


def asked_with(season: Season, bot: Bot) -> QuerySet[Match]:
    """Return the season's challenges by this bot, played or not, the latest first."""
    asked = season.matches.filter(asked_by__isnull=False, seats__bot=bot, seats__index=0)
    return asked.select_related("job").order_by("-pk")


def allowed_opponents(season: Season, bot: Bot) -> dict[str, Entry]:
    """Return the entries, active or on call, that the bot may challenge, by their bots' names."""
    active = season.entries.filter(is_active=True).select_related("bot", "version", "rating")
    own_user_ids = users_of_entrant(season.league_id, bot.owner_id)

    def may_meet(other: Bot) -> bool:
        if bot.is_remote:
            return other.is_house
        return not season.is_frozen or other.is_yardstick or other.owner_id in own_user_ids

    entries = sorted([*active, *entries_on_call(season)], key=lambda each: each.bot.name.lower())
    return {entry.bot.name: entry for entry in entries if may_meet(entry.bot)}


def _own_entry(season: Season, bot: Bot, number: int | None) -> Entry:
    if bot.is_remote:
        return season.entries.get_or_create(bot=bot, version=bot.versions.get())[0]
    entries = practice.playable_entries(season, bot)
    if number is not None:
        entries = entries.filter(version__number=number)
    if entry := entries.first():
        activation.check_not_under_review(season, entry.version)
        return entry
    raise ValidationError({"version": _("It needs a version that has passed its check.")})


def _opponents(season: Season, bot: Bot, names: Sequence[str]) -> list[Entry]:
    free_seats = season.seats - 1 - len(names)
    if free_seats < 0:
        problem = _("There are too many opponents for a table of %(seats)d.")
        raise ValidationError({"opponents": problem % {"seats": season.seats}})
    allowed = {name.lower(): entry for name, entry in allowed_opponents(season, bot).items()}
    for name in names:
        if name.lower() not in allowed:
            raise ValidationError({"opponents": _why_not_an_opponent(season, bot, name)})
    fillers = [entry for entry in allowed.values() if entry.bot.is_filler]
    return [allowed[name.lower()] for name in names] + Random().choices(fillers, k=free_seats)


def _why_not_an_opponent(season: Season, bot: Bot, name: str) -> str:
    if bot.is_remote:
        problem = _("The opponents must be house bots: %(names)s.")
        return problem % {"names": ", ".join(allowed_opponents(season, bot))}
    return practice.why_not_an_opponent(season, name)


def _check_quota(season: Season, user: User) -> None:
    asked = season.matches.filter(asked_by__in=users_of_entrant(season.league_id, user.pk))
    if asked.filter(job__state__in=OPEN_STATES).exists():
        raise ValidationError(
            _("You have an unrated match under way. Ask again once it has ended."), code="quota"
        )
    today = asked.filter(created_at__gt=timezone.now() - timedelta(days=1))
    if today.count() >= season.unrated_matches_a_day:
        problem = _("This league's limit on your unrated matches is %(limit)d in 24 hours.")
        raise ValidationError(problem % {"limit": season.unrated_matches_a_day}, code="quota")
