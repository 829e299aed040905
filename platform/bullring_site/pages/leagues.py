"""The home page, a league's page and its projector page, and making a league."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bullring_site.jobs.workers import fleet
from bullring_site.leagues.access import current_season, listed_seasons, may_create_leagues
from bullring_site.leagues.services import create_league
from bullring_site.pages.forms import LeagueForm
from bullring_site.pages.leaderboard import leaderboard, recent_matches, with_bars
from bullring_site.ratings.standings import field, leaders

_LEADERS = 5
PROJECTED = 10


def home(request: HttpRequest) -> HttpResponse:
    seasons = list(listed_seasons(request.user))
    top = leaders(seasons, _LEADERS)
    context = {
        "leagues": [(season, top[season.pk]) for season in seasons],
        # The first league with a result, or else the first that may get one.
        "featured": min(seasons, key=lambda season: not top[season.pk], default=None),
        "is_waiting": bool(seasons) and not any(top.values()),
        "may_create": may_create_leagues(request.user),
    }
    return render(request, "pages/home.html", context)


def league(request: HttpRequest, slug: str) -> HttpResponse:
    season = current_season(slug, request.user)
    own = request.user.pk
    context = {
        "league": season.league,
        "season": season,
        **leaderboard(season, request.GET.get("page"), own),
        "own_bots": season.league.bots.filter(owner=own).order_by("name") if own else (),
        "recent_matches": recent_matches(season),
        "fleet": fleet(),
    }
    return render(request, "pages/league.html", context)


def projector(request: HttpRequest, slug: str) -> HttpResponse:
    season = current_season(slug, request.user)
    page = Paginator(field(season), PROJECTED).page(1)
    context = {
        "league": season.league,
        "rows": with_bars(list(page)),
        "is_waiting": not any(hasattr(entry, "rating") for entry in page),
        "others": page.paginator.count - len(page),
    }
    return render(request, "pages/projector.html", context)


@login_required
def new_league(request: HttpRequest) -> HttpResponse:
    if not may_create_leagues(request.user):
        raise PermissionDenied
    form = LeagueForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        data = form.cleaned_data
        season = create_league(data["name"], form.rules(), lenient=data["faults"] == "lenient")
        return redirect(season.league)
    return render(request, "pages/new_league.html", {"form": form})
