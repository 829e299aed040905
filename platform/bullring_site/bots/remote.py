"""Remote bots: run by their owners, and so never rated. Refusals are ValidationErrors."""

import re
from collections.abc import Sequence
from datetime import timedelta
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from bullring_referee.match.addresses import split_address
from bullring_site.accounts.models import User
from bullring_site.bots import names
from bullring_site.bots.models import HOUSE_PREFIX, Bot, Entry, Remote, Version
from bullring_site.jobs.models import OPEN_STATES, Job
from bullring_site.jobs.queue import queue_match
from bullring_site.jobs.workers import fleet
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Match
from bullring_site.matches.sizing import games_for

MAX_TOKEN_LENGTH = 200
MAX_ADDRESS_LENGTH = 300
MAX_GAMES = 32


@sensitive_variables("token")
@transaction.atomic
def register(season: Season, owner: User, name: str, address: str, token: str) -> Bot:
    """Make the owner's remote bot of this name, or give it a new address and token."""
    _check_allowed(season)
    names.check_name(name)
    _check_address(address)
    # It travels as gRPC metadata, which takes nothing else.
    if not re.fullmatch(r"[!-~]+", token) or len(token) > MAX_TOKEN_LENGTH:
        problem = _("Use up to %(limit)d ASCII characters, with no spaces.")
        raise ValidationError({"token": problem % {"limit": MAX_TOKEN_LENGTH}})
    season.lock()
    bot = names.own_bot(season, owner, name, is_remote=True)
    Remote.objects.update_or_create(bot=bot, defaults={"address": address, "token": token})
    only = {"state": Version.State.REMOTE, "runtime": "", "uploaded_at": timezone.now()}
    bot.versions.update_or_create(number=1, defaults=only)
    return bot


def house_entries(season: Season) -> QuerySet[Entry]:
    active = season.entries.filter(is_active=True, bot__name__startswith=HOUSE_PREFIX)
    return active.select_related("bot", "version", "rating").order_by("bot__name")


@transaction.atomic
def ask_for_match(season: Season, bot: Bot, opponents: Sequence[str] = ()) -> Match:
    """An unrated match against these house bots, and others drawn by lot in any seats left."""
    _check_allowed(season)
    if not bot.is_remote:
        raise ValidationError(_("Only a remote bot asks for matches. Others get them anyway."))
    season.lock()
    _check_quota(season, bot)
    entry, _created = season.entries.get_or_create(bot=bot, version=bot.versions.get())
    line_up = [entry, *_opponents(season, opponents)]
    if not fleet().can_run([each.version.runtime for each in line_up[1:]], has_uploads=False):
        raise ValidationError(_("No worker that could run this match is running. Try again later."))
    games = min(MAX_GAMES, games_for(season, line_up))
    job = queue_match(season, line_up, games, Job.Priority.LADDER, is_rated=False)
    assert job.match
    return job.match


def _check_allowed(season: Season) -> None:
    if not season.allows_remote_bots:
        raise ValidationError(_("This league does not allow remote bots."))


def _check_address(address: str) -> None:
    if not address.isprintable() or len(address) > MAX_ADDRESS_LENGTH:
        raise ValidationError({"address": _("Write the address as HOST:PORT.")})
    try:
        split_address(address)
    except ValueError as error:
        raise ValidationError({"address": str(error)}) from None


def _check_quota(season: Season, bot: Bot) -> None:
    own = season.league.bots.filter(owner=bot.owner_id, is_remote=True)
    asked = Match.objects.filter(season=season, seats__bot__in=own)
    if asked.filter(job__state__in=OPEN_STATES).exists():
        raise ValidationError(
            _("You have an unrated match under way. Ask again once it has ended."), code="quota"
        )
    today = asked.filter(created_at__gt=timezone.now() - timedelta(days=1))
    if today.count() >= season.unrated_matches_a_day:
        problem = _("This league's limit on your unrated matches is %(limit)d in 24 hours.")
        raise ValidationError(problem % {"limit": season.unrated_matches_a_day}, code="quota")


def _opponents(season: Season, wanted: Sequence[str]) -> list[Entry]:
    house = {entry.bot.name: entry for entry in house_entries(season)}
    if any(name not in house for name in wanted):
        problem = _("The opponents must be house bots: %(names)s.")
        raise ValidationError({"opponents": problem % {"names": ", ".join(house)}})
    free = season.seats - 1 - len(wanted)
    if free < 0:
        problem = _("There are too many opponents for a table of %(seats)d.")
        raise ValidationError({"opponents": problem % {"seats": season.seats}})
    return [house[name] for name in [*wanted, *Random().choices(list(house), k=free)]]
