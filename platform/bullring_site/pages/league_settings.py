from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from bullring_site.leagues.access import managed_season
from bullring_site.leagues.services import change_settings, runtimes_to_pick_from
from bullring_site.pages.forms import LeagueSettingsForm


@login_required
def change(request: HttpRequest, slug: str) -> HttpResponse:
    season = managed_season(slug, request.user)
    data = request.POST if request.method == "POST" else None
    form = LeagueSettingsForm(data, season, runtimes_to_pick_from(season))
    if form.is_valid():
        try:
            change_settings(season, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("The settings are saved."))
            return redirect(season.league)
    return render(request, "pages/league_settings.html", {"league": season.league, "form": form})
