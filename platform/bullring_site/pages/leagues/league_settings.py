"""These pages create a league, change its settings, and delete it."""

from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from bullring_site.accounts import throttle
from bullring_site.bots.models import HOUSE_PREFIX
from bullring_site.leagues.access import may_create_leagues
from bullring_site.leagues.models import Season
from bullring_site.pages.forms import posted_data, refusal_in
from bullring_site.pages.guards import organisers_only, signed_in_user
from bullring_site.pages.leagues.forms import DeletionForm, LeagueForm
from bullring_site.seasons import league_deletion, league_setup
from bullring_site.seasons.league_setup import LeagueDetails
from bullring_site.seasons.presets import PRESETS, preset_terms


@login_required
def new_league(request: HttpRequest) -> HttpResponse:
    if not may_create_leagues(request.user):
        raise PermissionDenied(_("Ask an admin of the site to let you create leagues."))
    preset = request.GET.get("preset", "")
    preset = preset if preset in PRESETS else "classic"
    form = LeagueForm(posted_data(request), preset_terms(preset))
    if "fill_in" in request.POST:
        entered = form.values_outside_presets()
        form = LeagueForm(None, preset_terms(preset))
        form.initial = {**form.initial, **entered}
    elif form.is_valid():
        with refusal_in(form):
            throttle.check_rate_limit(request, "new_league")
            season = league_setup.create_league(
                form.details(), form.terms(), signed_in_user(request)
            )
            return redirect(season.league)
    context = {"form": form, "presets": PRESETS, "preset": preset}
    return render(request, "leagues/new_league.html", context)


@organisers_only
def change(request: HttpRequest, season: Season) -> HttpResponse:
    is_fixed = league_setup.has_results(season)
    form = LeagueForm(posted_data(request), season.terms, rules_are_fixed=is_fixed)
    form.initial = {**form.initial, **asdict(LeagueDetails.from_league(season.league))}
    if league_setup.house_bots_are_fixed(season):
        for name in league_setup.HOUSE_BOT_DETAILS:
            form.fields[name].disabled = True
    if form.is_valid():
        with refusal_in(form):
            league_setup.change_settings(
                season, signed_in_user(request), form.details(), form.terms()
            )
            messages.success(request, _("The settings are saved."))
            return redirect(season.league)
        season.league.refresh_from_db()
    context = {"league": season.league, "form": form}
    return render(request, "leagues/league_settings.html", context)


@organisers_only
def delete(request: HttpRequest, season: Season) -> HttpResponse:
    league = season.league
    form = DeletionForm(posted_data(request), league)
    if form.is_valid():
        with refusal_in(form):
            typed_slug = form.cleaned_data["confirm"]
            league_deletion.delete_league(league, signed_in_user(request), typed_slug)
            messages.success(request, _("The league “%(name)s” is deleted.") % {"name": league})
            return redirect("home")
    context = {
        "league": league,
        "season": season,
        "form": form,
        "uploaded_bots": league.bots.exclude(name__startswith=HOUSE_PREFIX).count(),
    }
    return render(request, "leagues/delete_league.html", context)
