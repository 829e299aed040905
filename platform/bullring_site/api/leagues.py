"""These routes list, create, change and delete leagues, and give their leaderboards."""

from dataclasses import fields, replace
from typing import Any, Literal

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Field, Schema, Status
from ninja.pagination import paginate

from bullring.engine import Rules
from bullring_referee.limits import MEGABYTE, Limits
from bullring_site.accounts import throttle
from bullring_site.api.auth import SIGNED_IN, user_of
from bullring_site.api.routing import LEAGUE, Input, Number, Paging, Routes
from bullring_site.bots.house import (
    addable_house_bots,
    all_house_bots,
    excludable_house_bots,
    house_bots_of,
)
from bullring_site.jobs import queue_control, runtimes
from bullring_site.leagues.access import (
    current_season,
    listed_seasons,
    managed_season,
    may_create_leagues,
    numbered_season,
)
from bullring_site.leagues.models import Season
from bullring_site.leagues.terms import Terms
from bullring_site.ratings.models import Rating
from bullring_site.ratings.standings import standings
from bullring_site.seasons import league_deletion, league_setup
from bullring_site.seasons.league_setup import LeagueDetails
from bullring_site.seasons.presets import preset_terms

router = Routes(tags=["leagues"])

Visibility = Literal["public", "unlisted", "private"]

_ONE_LIMIT = "This changes one of the `limits`, and leaves the others. It overrides `limits`."
_HOUSE_BOTS = (
    "Only these house bots sit on the ladder, besides `house:random`. A new league has all but "
    "`house:minotaur`. Any other that the bars or marks use must stay, and the choice is fixed "
    "once the season has finals."
)


class Runtime(Schema):
    name: str
    contents: list[str] = Field(description="These lines tell people what the runtime holds.")
    architectures: list[str] = Field(
        description="A native program must be built for these, such as `Linux x86_64`."
    )


class League(Schema):
    slug: str
    name: str
    url: str
    visibility: Visibility
    members_only: bool = Field(description="If true, only the league's members can enter bots.")
    paused: bool
    house_bots: list[str] = Field(description="These house bots sit on the ladder.")
    season: int
    rules: Rules
    limits: Limits
    lenient: bool
    upload_bytes: int
    uploads_a_day: int = Field(
        description="Each entrant (a contestant or a team) may upload this often a day."
    )
    bots_an_entrant: int
    runtimes: list[str] = Field(description="The league takes bots for these runtimes now.")
    allows_remote_bots: bool
    comparisons_a_day: int = Field(description="Each entrant may start this many a day.")
    unrated_matches_a_day: int = Field(description="Each entrant may ask for this many a day.")
    runs_a_day: int = Field(description="Each entrant may run a draft this often in a day.")
    offers_lessons: bool = Field(description="If true, the workshop shows its lessons.")


class TermsChange(Input):
    """This changes a season's rules and limits.

    A field that is left out stays as it is, but `rules` and `limits` are each replaced whole.
    """

    rules: Rules | None = Field(
        None,
        description="This replaces all the rules: one that it leaves out goes back to its default. "
        "The rules are fixed once the season has results.",
    )
    lenient: bool | None = Field(None, description="This is fixed once the season has results.")
    limits: Limits | None = Field(
        None,
        description="This replaces all three limits: one that it leaves out goes back to its "
        "default. To change just one, send `decision_seconds`, `start_seconds` or `memory_mb` "
        "as a field of its own.",
    )
    decision_seconds: float | None = Field(None, description=_ONE_LIMIT)
    start_seconds: float | None = Field(None, description=_ONE_LIMIT)
    memory_mb: int | None = Field(None, description=_ONE_LIMIT)
    upload_bytes: int | None = Field(None, multiple_of=MEGABYTE, ge=0, lt=2**50)
    uploads_a_day: int | None = None
    bots_an_entrant: int | None = None
    runtimes: list[str] | None = Field(
        None, description="An empty list takes all the runtimes that workers offer."
    )
    allows_remote_bots: bool | None = None
    comparisons_a_day: int | None = None
    unrated_matches_a_day: int | None = None
    runs_a_day: int | None = None
    offers_lessons: bool | None = None

    def applied_to(self, terms: Terms) -> Terms:
        if self.rules:
            terms = terms.with_rules(self.rules)
        if self.limits:
            terms = terms.with_limits(self.limits)
        if self.upload_bytes is not None:
            terms = replace(terms, upload_mb=self.upload_bytes // MEGABYTE)
        same_names = {term.name for term in fields(Terms)}
        return replace(terms, **self.dict(include=same_names, exclude_none=True))


class LeagueChange(TermsChange):
    name: str | None = None
    visibility: Visibility | None = None
    members_only: bool | None = None
    paused: bool | None = None
    house_bots: list[str] | None = Field(None, description=_HOUSE_BOTS)


class NewLeague(TermsChange):
    name: str
    preset: Literal["classic", "duel", "five_rounds", "course"] = "classic"
    visibility: Visibility = "public"
    members_only: bool = False
    house_bots: list[str] | None = Field(None, description=_HOUSE_BOTS)


class Standing(Schema):
    bot: str = Field(description="This is the bot's name. A house bot's starts with `house:`.")
    owner: str | None = Field(description="The owner is null for a house bot.")
    version: int = Field(description="This is the number of the bot's active version.")
    rating: float
    low: float = Field(description="The rating's 95% interval runs from `low` to `high`.")
    high: float
    best_rank: int | None = Field(
        description="The bot may hold any rank from `best_rank` to `worst_rank`."
    )
    worst_rank: int | None
    provisional: bool
    group: int = Field(
        description="The main group is 0. Ratings in different groups do not compare."
    )
    matches: int
    games: int = Field(description="Games that only an opponent forfeited are not counted.")
    mean_place: float
    heads_per_round: float
    win_share: float
    fault_rate: float = Field(description="The bot had a fault in this share of its games.")
    decision_seconds: float | None = Field(
        description="This is the mean time charged for a decision."
    )

    @staticmethod
    def resolve_bot(rating: Rating) -> str:
        return rating.entry.bot.name

    @staticmethod
    def resolve_owner(rating: Rating) -> str | None:
        owner = rating.entry.bot.owner
        return owner.username if owner else None

    @staticmethod
    def resolve_version(rating: Rating) -> int:
        return rating.entry.version.number


@router.get("/runtimes", response=list[Runtime])
@paginate(Paging)
def list_runtimes(request: HttpRequest) -> list[runtimes.Runtime]:
    """List all the runtimes that the site's workers offer."""
    return runtimes.offered_runtimes()


@router.get("/leagues", response=list[League])
@paginate(Paging)
def list_leagues(request: HttpRequest) -> list[dict[str, Any]]:
    """List the public leagues and your own, the oldest first."""
    on_offer = runtimes.offered_runtimes()
    return [_describe_league(request, season, on_offer) for season in listed_seasons(request.user)]


@router.post("/leagues", response={201: League}, auth=SIGNED_IN)
def create_league(request: HttpRequest, body: NewLeague) -> Status[dict[str, Any]]:
    """Create a league, and become its organiser.

    Its rules and limits are the preset's, except for those that you give.
    """
    if not may_create_leagues(request.user):
        raise PermissionDenied(_("Ask an admin of the site to let you create leagues."))
    throttle.check_rate_limit(request, "new_league")
    details = LeagueDetails(body.name, body.visibility, body.members_only)
    details = _with_house_bots(details, body.house_bots)
    terms = body.applied_to(preset_terms(body.preset))
    season = league_setup.create_league(details, terms, organiser=user_of(request))
    return Status(201, _describe_league(request, season))


@router.get(LEAGUE, response=League)
def get_league(request: HttpRequest, slug: str) -> dict[str, Any]:
    """Get a league, with its current season's rules and limits."""
    return _describe_league(request, current_season(slug, request.user))


@router.patch(LEAGUE, response=League, auth=SIGNED_IN)
def change_league(request: HttpRequest, slug: str, body: LeagueChange) -> dict[str, Any]:
    """Change a league's settings, or its current season's rules and limits. Only organisers may."""
    season = managed_season(slug, request.user)
    sent = body.dict(include={detail.name for detail in fields(LeagueDetails)}, exclude_none=True)
    details = replace(LeagueDetails.from_league(season.league), **sent)
    details = _with_house_bots(details, body.house_bots)
    with transaction.atomic():
        if body.paused is not None:
            queue_control.set_paused(season.league, user_of(request), paused=body.paused)
        league_setup.change_settings(
            season, user_of(request), details, body.applied_to(season.terms)
        )
    return _describe_league(request, season)


@router.delete(LEAGUE, response={204: None}, auth=SIGNED_IN)
def delete_league(
    request: HttpRequest,
    slug: str,
    confirm: str = "",
) -> None:
    """Delete a league for good, with its seasons, bots, results and log. Only organisers may.

    Give the league's slug again as `confirm`.
    """
    league = managed_season(slug, request.user).league
    league_deletion.delete_league(league, user_of(request), confirm)


@router.get(f"{LEAGUE}/standings", response=list[Standing], url_name="standings")
@paginate(Paging)
def get_standings(
    request: HttpRequest, slug: str, season: Number | None = None
) -> QuerySet[Rating]:
    """List the active versions that have a result on the ladder.

    The ladder is the current season's, unless `season` names another.
    """
    return standings(numbered_season(current_season(slug, request.user), season))


def _with_house_bots(details: LeagueDetails, seated: list[str] | None) -> LeagueDetails:
    if seated is None:
        return details
    if unknown := [name for name in seated if name not in all_house_bots()]:
        problem = _("There is no house bot “%(name)s”. There are: %(known)s.")
        known = ", ".join(all_house_bots())
        raise ValidationError({"house_bots": problem % {"name": unknown[0], "known": known}})
    return replace(
        details,
        excluded_house_bots=[name for name in excludable_house_bots() if name not in seated],
        added_house_bots=[name for name in addable_house_bots() if name in seated],
    )


def _describe_league(
    request: HttpRequest, season: Season, on_offer: list[runtimes.Runtime] | None = None
) -> dict[str, Any]:
    return {
        "slug": season.league.slug,
        "name": season.league.name,
        "url": request.build_absolute_uri(season.league.get_absolute_url()),
        "visibility": season.league.visibility,
        "members_only": season.league.members_only,
        "paused": season.league.is_paused,
        "house_bots": house_bots_of(season.league),
        "season": season.number,
        "uploads_a_day": season.uploads_a_day,
        "bots_an_entrant": season.bots_an_entrant,
        "rules": season.rules,
        "limits": season.limits,
        "lenient": season.lenient,
        "upload_bytes": season.upload_bytes,
        "runtimes": runtimes.runtimes_taken_by(season, on_offer),
        "allows_remote_bots": season.allows_remote_bots,
        "comparisons_a_day": season.comparisons_a_day,
        "unrated_matches_a_day": season.unrated_matches_a_day,
        "runs_a_day": season.runs_a_day,
        "offers_lessons": season.offers_lessons,
    }
