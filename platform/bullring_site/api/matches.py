"""These routes give matches with their replays, logs and faults, and start unrated ones."""

from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, Schema, Status
from ninja.pagination import paginate

from bullring.replay import FaultKind
from bullring_site.accounts import throttle
from bullring_site.api.auth import SIGNED_IN, user_of
from bullring_site.api.routing import (
    BOT,
    LEAGUE,
    LINES,
    TEXT,
    Input,
    Number,
    Paging,
    Routes,
    attachment,
    returns_a_file,
)
from bullring_site.bots import access
from bullring_site.common import files
from bullring_site.entering import challenges
from bullring_site.leagues.access import (
    current_season,
    finals_for,
    managed_season,
    numbered_season,
)
from bullring_site.leagues.models import Season
from bullring_site.matches import lost_attempts, models, replays
from bullring_site.matches.access import (
    find_managed_seat,
    find_match,
    find_played_match,
    find_seats,
)
from bullring_site.matches.faults import FirstFault, faulty_seats
from bullring_site.matches.recent import with_their_seats
from bullring_site.seasons import rulings

router = Routes(tags=["matches"])

_MATCH = LEAGUE + "/matches/{int:id}"
_SEAT = _MATCH + "/seats/{int:number}"
_BINARY = "application/octet-stream"


class Seat(Schema):
    """A seat's figures are sums over the match's games, and are zero until the match is done."""

    number: int
    bot: str = Field(validation_alias="bot.name")
    version: int = Field(validation_alias="entry.version.number")
    heads: int
    wins: float = Field(description="A first place shared by two counts half.")
    forfeits: int
    faults: dict[str, int]


class LostAttempt(Schema):
    """This attempt at a match gave no result, so the match was queued again."""

    at: datetime
    cause: lost_attempts.Cause


class Match(Schema):
    id: int
    url: str = Field(description="The match has a page at this address once it is done.")
    state: Literal["waiting", "running", "done", "set_aside", "cancelled"]
    cancel_reason: str = Field(
        description="This sentence says why a challenge was cancelled. Otherwise it is empty."
    )
    rated: bool = Field(validation_alias="is_rated")
    season: int = Field(validation_alias="season.number")
    finals: bool
    voided: bool
    pinned: bool = Field(validation_alias="is_pinned")
    has_replay: bool = Field(
        description="This is false until the match is done, and again once its replay is pruned."
    )
    games: int
    rounds: int
    finished_at: datetime | None
    seats: list[Seat]
    lost_attempts: list[LostAttempt] = Field(
        description="This is empty for all but the organisers and the owners of the match's bots."
    )

    @staticmethod
    def resolve_lost_attempts(match: models.Match, context: Any) -> list[dict[str, Any]]:
        return [each._asdict() for each in lost_attempts.shown_to(context["request"].user, match)]

    @staticmethod
    def resolve_url(match: models.Match, context: Any) -> str:
        return str(context["request"].build_absolute_uri(match.get_absolute_url()))

    @staticmethod
    def resolve_state(match: models.Match) -> str:
        if match.finished_at:
            return "done"
        # A match of the finals gets its job when its turn comes.
        job = getattr(match, "job", None)
        if job:
            return str(job.state)
        return "cancelled" if match.voided_at else "waiting"

    @staticmethod
    def resolve_cancel_reason(match: models.Match) -> str:
        return match.get_cancel_reason_display()

    @staticmethod
    def resolve_finals(match: models.Match) -> bool:
        return match.season.is_finals

    @staticmethod
    def resolve_voided(match: models.Match) -> bool:
        return match.voided_at is not None

    @staticmethod
    def resolve_has_replay(match: models.Match) -> bool:
        return bool(match.replay)


class Fault(Schema):
    """This is a seat's first fault in a match. Seats, games, rounds and turns count from 1."""

    match: int = Field(validation_alias="seat.match_id")
    seat: int = Field(validation_alias="seat.number")
    version: int = Field(validation_alias="seat.entry.version.number")
    kind: FaultKind = Field(validation_alias="position.kind")
    game: int = Field(validation_alias="position.game")
    round: int = Field(validation_alias="position.round")
    turn: int = Field(validation_alias="position.turn")
    at_row_choice: bool = Field(validation_alias="position.at_row_choice")
    faulted_games: int = Field(validation_alias="seat.faulted_games")
    problem: str = Field(validation_alias="seat.problem")
    url: str = Field(description="This address opens the position in the viewer.")
    bot_seed: str = Field(
        validation_alias="seat.bot_seed", description="The bot's seed is written in decimal."
    )
    command: str = Field(description="This command feeds the position to a local bot.")

    @staticmethod
    def resolve_url(fault: FirstFault, context: Any) -> str:
        return str(context["request"].build_absolute_uri(fault.game_url))


class _FaultPaging(Paging):
    def paginate_queryset(self, *arguments: Any, **named: Any) -> Any:
        page = super().paginate_queryset(*arguments, **named)
        return page | {"items": [FirstFault(seat) for seat in page["items"]]}


class LineUp(Input):
    opponents: list[str] = Field(
        [],
        description="House bots take any seats left over, by lot. `house:minotaur` takes none, but "
        "can be named even if it is off the ladder.",
    )
    version: Number | None = Field(
        None, description="By default, the bot's latest accepted version plays."
    )


class MatchChange(Input):
    """This voids, restores, pins or unpins a match. A field that is left out stays as it is."""

    voided: bool | None = None
    pinned: bool | None = Field(None, description="A pinned match's replay is never pruned.")
    reason: str = Field("", description="The reason is written in the league's log.")


@router.get(f"{BOT}/matches", response=list[Match])
@paginate(Paging)
def list_bot_matches(
    request: HttpRequest, slug: str, name: str, version: Number | None = None
) -> QuerySet[models.Match]:
    """List a bot's finished matches in the current season, or one version's, the latest first."""
    season = current_season(slug, request.user)
    seats = find_seats(season, name, version, request.user)
    return _played_matches(season).filter(pk__in=seats.values("match"))


@router.post(f"{BOT}/matches", response={201: Match}, auth=SIGNED_IN)
def ask_for_match(request: HttpRequest, slug: str, name: str, body: LineUp) -> Status[models.Match]:
    """Challenge other bots to a match. It is unrated, and counts towards a daily quota (429)."""
    season = current_season(slug, request.user)
    bot = access.find_managed_bot(season, name, request.user)
    throttle.check_rate_limit(request, "challenge")
    match = challenges.start_challenge(season, bot, user_of(request), body.opponents, body.version)
    return Status(201, find_match(slug, match.pk, request.user))


@router.get(f"{BOT}/challenges", response=list[Match], auth=SIGNED_IN)
@paginate(Paging)
def list_challenges(request: HttpRequest, slug: str, name: str) -> QuerySet[models.Match]:
    """List the season's unrated matches that were asked for with a bot, the latest first.

    Those that wait, or were cancelled, are included.
    """
    season = current_season(slug, request.user)
    bot = access.find_managed_bot(season, name, request.user)
    return with_their_seats(challenges.asked_with(season, bot))


@router.get(f"{BOT}/faults", response=list[Fault], auth=SIGNED_IN)
@paginate(_FaultPaging)
def list_faults(request: HttpRequest, slug: str, name: str) -> QuerySet[models.Seat]:
    """List a bot's first fault in each match in which it had any, the latest first."""
    bot = access.find_managed_bot(current_season(slug, request.user), name, request.user)
    return faulty_seats(bot)


@router.get(f"{LEAGUE}/matches", response=list[Match])
@paginate(Paging)
def list_matches(
    request: HttpRequest, slug: str, season: Number | None = None, finals: bool = False
) -> QuerySet[models.Match]:
    """List a season's finished matches, the latest first.

    The season is the current one, unless `season` names another. With `finals`, the matches are
    those of its finals.
    """
    ladder = numbered_season(current_season(slug, request.user), season)
    competition = finals_for(ladder, request.user) if finals else ladder
    return _played_matches(competition) if competition else models.Match.objects.none()


@router.get(_MATCH, response=Match)
def get_match(request: HttpRequest, slug: str, id: int) -> models.Match:
    """Get a match, whether or not it has been played yet."""
    return find_match(slug, id, request.user)


@router.patch(_MATCH, response=Match, auth=SIGNED_IN)
def change_match(request: HttpRequest, slug: str, id: int, body: MatchChange) -> models.Match:
    """Void or restore a match, or pin or unpin it. Only organisers may."""
    managed_season(slug, request.user)
    match = find_match(slug, id, request.user)
    with transaction.atomic():
        if body.voided is not None:
            rulings.set_voided(match, user_of(request), voided=body.voided, reason=body.reason)
        if body.pinned is not None:
            rulings.set_pinned(match, user_of(request), pinned=body.pinned)
    return find_match(slug, id, request.user)


@router.get(f"{_MATCH}/replay", openapi_extra=returns_a_file(_BINARY))
def download_replay(request: HttpRequest, slug: str, id: int) -> HttpResponse:
    """Download a match's replay, which has the bots' names but not the seed."""
    match = find_played_match(slug, id, request.user)
    replay = replays.named_replay(match, list(match.seats.all()))
    return attachment(replay, _BINARY, f"{slug}-{id}.replay")


@router.get(f"{_SEAT}/log", auth=SIGNED_IN, openapi_extra=returns_a_file(TEXT))
def get_seat_log(request: HttpRequest, slug: str, id: int, number: int) -> HttpResponse:
    """Get what a seat's bot printed, and what the referee said about it."""
    seat = find_managed_seat(slug, id, number, request.user)
    return HttpResponse(files.read_file(seat.log), content_type=TEXT)


@router.get(f"{_SEAT}/notes", auth=SIGNED_IN, openapi_extra=returns_a_file(LINES))
def get_seat_notes(request: HttpRequest, slug: str, id: int, number: int) -> HttpResponse:
    """Get the notes that a seat's bot left on its moves, as JSON Lines.

    Each has `table`, `round` and `turn`, counted from 0, and `at_row_choice` and `text`.
    """
    seat = find_managed_seat(slug, id, number, request.user)
    return HttpResponse(files.read_file(seat.notes), content_type=LINES)


def _played_matches(season: Season) -> QuerySet[models.Match]:
    return with_their_seats(season.matches.exclude(finished_at=None)).order_by("-pk")
