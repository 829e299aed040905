"""The pages of a match and of its games, and its files."""

from itertools import islice
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from bullring.replay import GameRecord
from bullring_site import files
from bullring_site.leagues.access import current_season
from bullring_site.matches import recent, replays
from bullring_site.matches.models import Match, Seat
from bullring_site.viewer import showcase
from bullring_site.viewer.frames import game_document

_GAMES_A_PAGE = 32


class Score(NamedTuple):
    """One seat in one game."""

    heads: int
    won: bool
    faulted: bool


def match(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found, seats = _find(slug, pk)
    page = Paginator(range(found.games), _GAMES_A_PAGE).get_page(request.GET.get("page"))
    records = islice(replays.open_replay(found, seats), page.start_index() - 1, page.end_index())
    confided = [seat for seat in seats if seat.bot.confides_in(request.user)]
    context = {
        "league": found.season.league,
        "season": found.season,
        "match": found,
        "seats": seats,
        "confided": confided,
        "reports": [seat for seat in seats if seat.faults or (seat.log and seat in confided)],
        "page": page,
        "games": [(record, _scores(record)) for record in records],
    }
    return render(request, "pages/match.html", context)


def game(request: HttpRequest, slug: str, pk: int, number: int) -> HttpResponse:
    found, seats = _find(slug, pk)
    if not 1 <= number <= found.games:
        raise Http404
    reader = replays.open_replay(found, seats)
    record = reader.game(number - 1)
    confided = [seat for seat in seats if seat.bot.confides_in(request.user)]
    notes = [note for seat in confided for note in replays.notes_at(seat, record.table)]
    visitor = request.user.pk
    context = {
        "league": found.season.league,
        "match": found,
        "number": number,
        "document": game_document(reader.header, record, notes),
        "own_seats": [seat.index for seat in seats if visitor and seat.bot.owner_id == visitor],
    }
    return render(request, "pages/game.html", context)


def league_game(request: HttpRequest, slug: str) -> HttpResponse:
    """A game to show beside other things, as JSON. The answer is 204 until there is one."""
    season = current_season(slug)
    if asked := request.GET.get("match"):
        if not asked.isdecimal() or len(asked) > 18:
            raise Http404
        candidates = [_find(slug, int(asked))[0]]
    else:
        candidates = showcase.fresh_matches(season)
    if not candidates:
        return HttpResponse(status=204)
    return HttpResponse(showcase.game_json(candidates), content_type="application/json")


def replay(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=f"{slug}-{pk}.replay")
    return HttpResponse(
        replays.named_replay(*_find(slug, pk)),
        content_type="application/octet-stream",
        headers={"Content-Disposition": disposition},
    )


def log(request: HttpRequest, slug: str, pk: int, number: int) -> HttpResponse:
    _, seats = _find(slug, pk)
    if not 1 <= number <= len(seats):
        raise Http404
    seat = seats[number - 1]
    if not seat.bot.confides_in(request.user):
        raise PermissionDenied
    return HttpResponse(files.read(seat.log), content_type="text/plain; charset=utf-8")


def _find(slug: str, pk: int) -> tuple[Match, list[Seat]]:
    matches = recent.finished().select_related("season__league")
    found = get_object_or_404(matches, pk=pk, season__league=current_season(slug).league)
    return found, list(found.seats.all())


def _scores(record: GameRecord) -> list[Score]:
    faulted = {fault.seat for fault in record.faults}
    return [
        Score(heads, place == 1, seat in faulted)
        for seat, (heads, place) in enumerate(zip(record.game.totals, record.places, strict=True))
    ]
