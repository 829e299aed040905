"""The home page, a league's page, and making a league."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bullring_site.jobs.workers import fleet
from bullring_site.leagues.access import current_season, current_seasons, may_create_leagues
from bullring_site.leagues.services import create_league
from bullring_site.matches import recent
from bullring_site.pages.forms import LeagueForm
from bullring_site.pages.scale import bars
from bullring_site.ratings.standings import leaders, standings, unrated

_LEADERS = 3


def home(request: HttpRequest) -> HttpResponse:
    seasons = list(current_seasons())
    top = leaders(seasons, _LEADERS)
    context = {
        "leagues": [(season, top[season.pk]) for season in seasons],
        "may_create": may_create_leagues(request.user),
    }
    return render(request, "pages/home.html", context)


def league(request: HttpRequest, slug: str) -> HttpResponse:
    season = current_season(slug)
    ratings = list(standings(season))
    own = request.user.pk
    context = {
        "league": season.league,
        "season": season,
        "standings": list(zip(ratings, bars(ratings), strict=True)),
        "unrated": unrated(season),
        "own_bots": season.league.bots.filter(owner=own).order_by("name") if own else (),
        "matches": recent.in_season(season),
        "fleet": fleet(),
    }
    return render(request, "pages/league.html", context)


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
