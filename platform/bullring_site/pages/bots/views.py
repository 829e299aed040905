"""These views show a bot and its versions, and answer the buttons on those pages."""

import re
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.functional import SimpleLazyObject
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bullring_site.bots import access
from bullring_site.bots.models import Bot, Entry, Version
from bullring_site.common import files
from bullring_site.entering import activation, bench_notices, check_status
from bullring_site.entering.practice import may_practise
from bullring_site.jobs.workers import current_fleet
from bullring_site.leagues.access import current_season, finals_for, numbered_season, organises
from bullring_site.leagues.memberships import users_of_entrant
from bullring_site.leagues.models import Season
from bullring_site.matches import recent
from bullring_site.matches.faults import FirstFault, faulty_seats
from bullring_site.pages.forms import refusal_as_message
from bullring_site.pages.guards import signed_in_user

_FAULTS_SHOWN = 5


def bot(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    season, is_past = season_asked_for(request, slug)
    bot = access.find_bot(season, name, request.user)
    shown = Q(match__season__number=season.number) if is_past else Q()
    context = _bot_context(request, season, bot) | {
        "is_past": is_past,
        "matches": SimpleLazyObject(lambda: recent.played_from(bot.seats.filter(shown))),
        "faults": [FirstFault(seat) for seat in faulty_seats(bot).filter(shown)[:_FAULTS_SHOWN]],
    }
    if bot.is_remote:
        context["is_own"] = request.user.pk in users_of_entrant(season.league_id, bot.owner_id)
        return render(request, "bots/remote_bot.html", context)
    context |= _versions_context(season, bot, is_past=is_past)
    return render(request, "bots/bot.html", context)


def version(request: HttpRequest, slug: str, name: str, number: int) -> HttpResponse:
    season, is_past = season_asked_for(request, slug)
    bot = access.find_bot(season, name, request.user)
    version = access.find_version(season, bot, number)
    if bot.is_remote:
        return redirect(bot)
    entry = access.prefetched_entry(version)
    fleet = current_fleet()
    faulty = faulty_seats(bot).filter(entry=entry)[:_FAULTS_SHOWN] if entry else []
    context = _bot_context(request, season, bot) | {
        "is_past": is_past,
        "version": version,
        "entry": entry,
        "is_late": check_status.is_late(version),
        "stage": check_status.check_stage(version),
        "fleet": fleet,
        "is_runnable": fleet.can_run(version.needs, has_uploads=not bot.is_house),
        "matches": recent.played_from(entry.seats.all()) if entry else [],
        "faults": [FirstFault(seat) for seat in faulty],
        "benching": _benching(bot, entry),
        "private_details": _private_check_details(version)
        if bot.may_be_managed_by(request.user)
        else None,
    }
    return render(request, "bots/version.html", context)


@login_required
def download(request: HttpRequest, slug: str, name: str, number: int) -> HttpResponse:
    season = current_season(slug, request.user)
    bot = access.find_managed_bot(season, name, request.user)
    version = access.find_version(season, bot, number)
    disposition = content_disposition_header(as_attachment=True, filename=version.file_name)
    return HttpResponse(
        access.read_bundle(version),
        content_type="application/zip",
        headers={"Content-Disposition": disposition},
    )


@require_POST
@login_required
def activate(request: HttpRequest, slug: str, name: str, number: int) -> HttpResponse:
    season = current_season(slug, request.user)
    bot = access.find_managed_bot(season, name, request.user)
    version = access.find_version(season, bot, number)
    with refusal_as_message(request):
        activation.activate(season, version, signed_in_user(request))
        messages.success(request, _what_activating_did(request, season, version))
    return redirect(version.bot)


@require_POST
@login_required
def retire(request: HttpRequest, slug: str, name: str, *, retired: bool) -> HttpResponse:
    season = current_season(slug, request.user)
    bot = access.find_managed_bot(season, name, request.user)
    with refusal_as_message(request):
        activation.set_retired(season, bot, signed_in_user(request), retired=retired)
    return redirect(bot)


def season_asked_for(request: HttpRequest, slug: str) -> tuple[Season, bool]:
    """Return the season that `?season=` names or else the current one, and whether it is past."""
    current = current_season(slug, request.user)
    number = request.GET.get("season", "")
    if number and not re.fullmatch(r"[0-9]{1,9}", number):
        raise Http404
    season = numbered_season(current, int(number) if number else None)
    return season, season != current


def _what_activating_did(request: HttpRequest, season: Season, version: Version) -> str:
    has_finals = finals_for(season, request.user) is not None
    if version.bot.is_secret and has_finals:
        said = _(
            "Version %(number)d is chosen for the next finals. Those that have started keep the "
            "version that they began with, so no result or mark changes."
        )
    elif version.bot.is_secret:
        said = _(
            "Version %(number)d will play in the finals. A secret baseline stays off the ladder."
        )
    elif has_finals:
        said = _(
            "Version %(number)d is now active, on the ladder only. The finals keep the versions "
            "that they began with, so no result or mark changes."
        )
    else:
        said = _("Version %(number)d is now active.")
    return said % {"number": version.number}


def _finalist(season: Season, bot: Bot) -> Entry | None:
    """Return the entry that finals would take of a secret baseline, which has no active one."""
    if not bot.is_secret or bot.retired_at:
        return None
    return season.entries.filter(bot=bot).exclude(chosen_at=None).order_by("chosen_at", "pk").last()


def _bot_context(request: HttpRequest, season: Season, bot: Bot) -> dict[str, Any]:
    """Return the context that a bot's page and a version's page both need."""
    sees_private_details = bot.may_be_managed_by(request.user)
    is_organiser = organises(request.user, season.league)
    may_manage = sees_private_details and not bot.is_house
    is_own = bot.owner_id == request.user.pk
    is_open = not season.archived_at and not bot.disqualified_at
    is_fixed = season.is_frozen and not is_organiser and not bot.is_remote
    return {
        "league": season.league,
        "season": season,
        "bot": bot,
        "finalist": _finalist(season, bot),
        "sees_private_details": sees_private_details,
        "is_organiser": is_organiser,
        "may_manage": may_manage,
        "may_challenge": may_practise(season, bot, request.user, in_public=True),
        "may_compare": may_practise(season, bot, request.user, in_public=False),
        "may_choose": may_manage and is_open and not is_fixed,
        "may_upload": may_manage and is_open and (bot.is_baseline or not is_organiser or is_own),
    }


def _versions_context(season: Season, bot: Bot, *, is_past: bool) -> dict[str, Any]:
    history = access.version_history(season, bot)
    if is_past:
        history = history.filter(entries__season=season)
    versions = [(each, access.prefetched_entry(each)) for each in history]
    entries = [entry for _version, entry in versions if entry]
    by_time = {entry.chosen_at: entry for entry in entries if entry.chosen_at}
    chosen = by_time[max(by_time)] if by_time else None
    return {
        "versions": versions,
        "active": next((entry for entry in entries if entry.is_active), None),
        "benching": _benching(bot, chosen),
        "playable_count": len(entries),
    }


def _benching(bot: Bot, entry: Entry | None) -> dict[str, Any] | None:
    """Return what parts/benched.html says about a benched entry, or None if it is not benched."""
    if entry is None or not entry.benched:
        return None
    seat = faulty_seats(bot).filter(entry=entry, forfeits__gt=0).first()
    is_for_faults = entry.benched == Entry.Benched.FAULTS
    return {
        "entry": entry,
        "why": bench_notices.why_benched(entry),
        "fault": FirstFault(seat) if seat and is_for_faults else None,
    }


def _private_check_details(version: Version) -> dict[str, Any]:
    """Return what only a bot's owners and the organisers may see of a version's check."""
    return {
        "problem": check_status.check_problem(version),
        "log": files.read_file(version.log).decode(errors="replace"),
    }
