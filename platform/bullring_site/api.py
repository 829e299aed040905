"""The public API."""

from django.http import HttpRequest
from ninja import Field, NinjaAPI, Schema

from bullring_site.leagues.access import current_season
from bullring_site.ratings.models import Rating
from bullring_site.ratings.standings import standings

# The interactive documentation is off because it loads its scripts from a CDN.
api = NinjaAPI(title="Bullring", version="1", urls_namespace="api", docs_url=None)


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


class Standings(Schema):
    items: list[Standing]


@api.get(
    "/leagues/{slug:slug}/standings",
    response=Standings,
    url_name="standings",
    operation_id="get_standings",
)
def get_standings(request: HttpRequest, slug: str) -> dict[str, list[Rating]]:
    """Each bot's active version in the current season, best first, once it has a result."""
    return {"items": list(standings(current_season(slug)))}
