from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import paginate

from bullring.engine import Rules
from bullring_referee.limits import Limits
from bullring_site.api.auth import SIGNED_IN
from bullring_site.api.routing import LEAGUE, Input, Paging, Routes
from bullring_site.jobs import runtimes
from bullring_site.leagues import services
from bullring_site.leagues.access import current_season, listed_seasons, managed_season
from bullring_site.leagues.models import Season
from bullring_site.ratings.models import Rating
from bullring_site.ratings.standings import standings

router = Routes(tags=["leagues"])


class Runtime(Schema):
    name: str
    contents: list[str] = Field(description="What it holds, as lines for people.")


class League(Schema):
    slug: str
    name: str
    url: str
    season: int
    rules: Rules
    limits: Limits
    lenient: bool
    upload_bytes: int
    runtimes: list[str] = Field(description="Those that it takes now.")
    allows_remote_bots: bool
    comparisons_a_day: int = Field(description="For each owner.")
    unrated_matches_a_day: int = Field(description="For each owner.")


class LeagueChange(Input):
    """What is left out stays as it is."""

    runtimes: list[str] | None = Field(None, description="Empty for all that workers offer.")
    allows_remote_bots: bool | None = None
    comparisons_a_day: int | None = Field(None, ge=0, le=services.MAX_QUOTA)
    unrated_matches_a_day: int | None = Field(None, ge=0, le=services.MAX_QUOTA)


class Standing(Schema):
    bot: str = Field(description="The bot's name. A house bot's starts with `house:`.")
    owner: str | None = Field(description="Null for a house bot.")
    version: int = Field(description="The number of the bot's active version.")
    rating: float
    low: float = Field(description="With `high`, the rating's 95% interval.")
    high: float
    best_rank: int | None = Field(description="With `worst_rank`, the ranks that it may hold.")
    worst_rank: int | None
    provisional: bool
    group: int = Field(description="0 for the main group. Groups' ratings do not compare.")
    matches: int
    games: int = Field(description="Without those that only an opponent forfeited.")
    mean_place: float
    heads_per_round: float
    win_share: float
    fault_rate: float = Field(description="The share of its games in which it had a fault.")
    decision_seconds: float | None = Field(description="The mean time charged for a decision.")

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
    """All that the site's workers offer."""
    return runtimes.offered()


@router.get("/leagues", response=list[League])
@paginate(Paging)
def list_leagues(request: HttpRequest) -> list[dict[str, Any]]:
    """The oldest first."""
    on_offer = runtimes.offered()
    return [_league(request, season, on_offer) for season in listed_seasons(request.user)]


@router.get(LEAGUE, response=League)
def get_league(request: HttpRequest, slug: str) -> dict[str, Any]:
    """With its current season's rules and limits."""
    return _league(request, current_season(slug, request.user))


@router.patch(LEAGUE, response=League, auth=SIGNED_IN)
def change_league(request: HttpRequest, slug: str, body: LeagueChange) -> dict[str, Any]:
    """For admins."""
    season = managed_season(slug, request.user)
    now = {name: getattr(season, name) for name in LeagueChange.model_fields}
    services.change_settings(season, **now | body.dict(exclude_none=True))
    return _league(request, season)


@router.get(f"{LEAGUE}/standings", response=list[Standing], url_name="standings")
@paginate(Paging)
def get_standings(request: HttpRequest, slug: str) -> QuerySet[Rating]:
    """Each bot's active version in the current season, best first, once it has a result."""
    return standings(current_season(slug, request.user))


def _league(
    request: HttpRequest, season: Season, on_offer: list[runtimes.Runtime] | None = None
) -> dict[str, Any]:
    return {
        "slug": season.league.slug,
        "name": season.league.name,
        "url": request.build_absolute_uri(season.league.get_absolute_url()),
        "season": season.number,
        "rules": season.rules,
        "limits": season.limits,
        "lenient": season.lenient,
        "upload_bytes": season.upload_bytes,
        "runtimes": runtimes.taken_by(season, on_offer),
        "allows_remote_bots": season.allows_remote_bots,
        "comparisons_a_day": season.comparisons_a_day,
        "unrated_matches_a_day": season.unrated_matches_a_day,
    }
