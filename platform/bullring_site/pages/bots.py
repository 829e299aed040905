"""The pages of a bot and of its versions."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from bullring_site import files
from bullring_site.bots.models import Bot, Version
from bullring_site.jobs.models import Attempt
from bullring_site.jobs.workers import fleet
from bullring_site.leagues.access import current_season
from bullring_site.leagues.models import Season
from bullring_site.matches import recent


def bot(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    season = current_season(slug)
    found = _find_bot(season, name)
    entries = found.entries.filter(season=season).select_related("rating")
    entry_of = {entry.version_id: entry for entry in entries}
    context = {
        "league": season.league,
        "season": season,
        "bot": found,
        "active": next((entry for entry in entry_of.values() if entry.is_active), None),
        "versions": [(each, entry_of.get(each.pk)) for each in found.versions.order_by("-number")],
        "matches": recent.with_seats(found.seats.all()),
    }
    return render(request, "pages/bot.html", context)


def version(request: HttpRequest, slug: str, name: str, number: int) -> HttpResponse:
    season = current_season(slug)
    its_bot = _find_bot(season, name)
    found = get_object_or_404(its_bot.versions, number=number)
    entry = found.entries.filter(season=season).select_related("rating").first()
    check = found.checks.order_by("pk").last()
    context = {
        "league": season.league,
        "season": season,
        "bot": its_bot,
        "version": found,
        "entry": entry,
        "check": check,
        "fleet": fleet(),
        "matches": recent.with_seats(entry.seats.all()) if entry else [],
        "private": _private(found) if its_bot.confides_in(request.user) else None,
    }
    return render(request, "pages/version.html", context)


def _find_bot(season: Season, name: str) -> Bot:
    if not name.isprintable():  # PostgreSQL cannot even be asked about a NUL.
        raise Http404
    return get_object_or_404(season.league.bots.select_related("owner"), name=name)


def _private(version: Version) -> dict[str, Any]:
    attempts = Attempt.objects.filter(job__version=version).order_by("pk")
    return {
        "problem": version.problem,
        "log": files.read(version.log).decode(errors="replace"),
        "platform_fault": attempts.values_list("reason", flat=True).last(),
    }
