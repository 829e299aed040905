"""Creates a league, and changes its settings. Refusals are ValidationErrors."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import chain, count
from typing import Self

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from bullring_site.accounts.models import User
from bullring_site.bots.house import addable_house_bots, excludable_house_bots, sync_house_bots
from bullring_site.classroom.marking import marking_bot_ids
from bullring_site.common.text import one_line, to_ascii
from bullring_site.desk.log import describe_values, log_action
from bullring_site.desk.models import Action
from bullring_site.jobs import states as job_states
from bullring_site.leagues.memberships import forget_memberships
from bullring_site.leagues.models import League, Role, Season
from bullring_site.leagues.terms import Terms
from bullring_site.matches.models import Match
from bullring_site.seasons.allowed_terms import checked_terms
from bullring_site.seasons.presets import preset_terms

MAX_NAME_LENGTH = 80
HOUSE_BOT_DETAILS = ("excluded_house_bots", "added_house_bots")
_RESERVED_SLUGS = {"new"}


@dataclass(frozen=True)
class LeagueDetails:
    """These settings belong to the league itself, and so outlast a season."""

    name: str
    visibility: str = League.Visibility.PUBLIC
    members_only: bool = False
    excluded_house_bots: list[str] = field(default_factory=list)
    added_house_bots: list[str] = field(default_factory=list)

    @classmethod
    def from_league(cls, league: League) -> Self:
        return cls(**{detail.name: getattr(league, detail.name) for detail in fields(cls)})


@transaction.atomic
def create_league(
    details: LeagueDetails, terms: Terms | None = None, organiser: User | None = None
) -> Season:
    """Create a league and its first season, with the house bots in it.

    The terms are the classic ones unless given. With no organiser, the site's admins run it.
    """
    details = _checked_details(details)
    classic = preset_terms()
    terms = checked_terms(terms or classic, before=classic)
    league = _create_with_free_slug(details)
    season = league.seasons.create(number=1, **asdict(terms))
    sync_house_bots(season)
    if organiser:
        league.members.create(user=organiser, role=Role.ORGANISER)
        forget_memberships(organiser)
        logged = asdict(terms) | {name: getattr(details, name) for name in HOUSE_BOT_DETAILS}
        log_action(league, organiser, Action.LEAGUE_CREATED, detail=describe_values(logged))
    return season


@transaction.atomic
def change_settings(season: Season, actor: User, details: LeagueDetails, terms: Terms) -> None:
    """Change the league and its current season. Versions that are playing play on."""
    changes = _change_details(season.league, details) | _change_terms(season, terms)
    if changes.keys() & HOUSE_BOT_DETAILS:
        _change_house_bots(season)
    if changes:
        # As text, since a list that was emptied would otherwise be left out as unset.
        logged = {name: "[]" if value == [] else value for name, value in changes.items()}
        log_action(season.league, actor, Action.SETTINGS_CHANGED, detail=describe_values(logged))


def house_bots_are_fixed(season: Season) -> bool:
    """Finals take their fillers from the ladder, and again whenever a match is replayed."""
    return season.archived_at is not None or season.find_finals() is not None


def has_results(season: Season) -> bool:
    return season.matches.filter(finished_at__isnull=False).exists()


def _checked_details(details: LeagueDetails) -> LeagueDetails:
    return replace(
        details,
        name=one_line(details.name, "name", MAX_NAME_LENGTH),
        members_only=details.members_only or details.visibility == League.Visibility.PRIVATE,
        excluded_house_bots=[
            name for name in excludable_house_bots() if name in details.excluded_house_bots
        ],
        added_house_bots=[
            name for name in addable_house_bots() if name in details.added_house_bots
        ],
    )


def _change_details(league: League, details: LeagueDetails) -> dict[str, object]:
    wanted = asdict(_checked_details(details))
    changes = {name: value for name, value in wanted.items() if value != getattr(league, name)}
    _save_changes(league, changes)
    return changes


def _change_house_bots(season: Season) -> None:
    """Seat the house bots that the league now has. Those that leave keep their results."""
    season.lock_unless_archived()
    league = season.league
    marking_bots = league.bots.filter(pk__in=marking_bot_ids(season))
    if house_bots_are_fixed(season):
        problem = _("The finals have started, so the house bots are fixed for this season.")
    elif needed := marking_bots.filter(name__in=league.excluded_house_bots).first():
        problem = _("The bars or marks use %(name)s. Change them first.") % {"name": needed}
    else:
        sync_house_bots(season)
        return
    raise ValidationError({"house_bots": problem})


def _change_terms(season: Season, wanted: Terms) -> dict[str, object]:
    before = season.terms
    wanted = checked_terms(wanted, before)
    if wanted != before:
        season.lock_unless_archived()
    if not wanted.plays_the_same_game_as(before):
        if has_results(season) or season.find_finals():
            raise ValidationError(
                _("This season has results, so its rules are fixed. A new season can have others.")
            )
        # The matches in the queue were planned for the old rules.
        job_states.cancel(
            season, season.jobs.filter(version=None), Match.CancelReason.RULES_CHANGED
        )
        season.mark_changed()
    changes = wanted.changes_from(before)
    _save_changes(season, changes)
    return changes


def _save_changes(row: League | Season, changes: Mapping[str, object]) -> None:
    for name, value in changes.items():
        setattr(row, name, value)
    row.save(update_fields=changes)


def _create_with_free_slug(details: LeagueDetails) -> League:
    stem = slugify(to_ascii(details.name))[:40].strip("-_") or "league"
    numbered = (f"{stem}-{number}" for number in count(2))
    slugs = numbered if stem in _RESERVED_SLUGS else chain([stem], numbered)
    while True:
        league, is_new = League.objects.get_or_create(slug=next(slugs), defaults=asdict(details))
        if is_new:
            return league
