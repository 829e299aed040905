"""Takes bots from one season into a later one, within its limits and checked against its rules."""

from collections import Counter
from dataclasses import asdict

from django.core.exceptions import ValidationError

from bullring_site.bots import versions
from bullring_site.bots.models import Bot, Entry, Version
from bullring_site.classroom import record
from bullring_site.entering import quotas
from bullring_site.jobs import runtimes
from bullring_site.jobs import states as job_states
from bullring_site.jobs.queue import checks_a_possible_entry, queue_check
from bullring_site.leagues.memberships import entrant_ids_in
from bullring_site.leagues.models import Season


def carry_over(season: Season, following: Season, *, keep_bots: bool) -> None:
    """Enter the season's baselines in the following one and, with `keep_bots`, its other bots.

    An upload that still awaits its check is checked for the following season instead.
    """
    season.require_lock()
    entries = [each for each in versions.submitted_entries(season) if not each.bot.is_house]
    awaited = _awaited_uploads(season)
    candidates = [each.version for each in entries] + awaited
    taken = runtimes.runtimes_taken_by(following)
    bots = {each.bot_id: each.bot for each in entries} | {each.bot_id: each.bot for each in awaited}
    runnable = dict.fromkeys(each.bot_id for each in candidates if each.runtime in taken)
    wanted = [bots[pk] for pk in runnable if keep_bots or bots[pk].is_baseline]
    kept_ids = _best_within_limit(season, following, wanted)

    def is_kept(version: Version) -> bool:
        return version.bot_id in kept_ids and version.runtime in taken

    kept = [entry for entry in entries if is_kept(entry.version)]
    if _needs_checks(following, season):
        for entry in kept:
            queue_check(following, entry.version)
    else:
        versions.choose_again(following, kept)
    for version in filter(is_kept, awaited):
        job_states.cancel(season, season.jobs.filter(version=version))
        queue_check(following, version)


def enter_again(season: Season, bot: Bot) -> None:
    """Enter a bot that missed the season's start with its last choice, if its entrant has room."""
    ladder_entries = bot.entries.filter(season__kind=Season.Kind.LADDER, chosen_at__isnull=False)
    last = ladder_entries.order_by("season__number", "chosen_at", "pk").last()
    if last is None or last.season_id == season.pk or last.benched == Entry.Benched.REVIEW:
        return
    if not last.version.bundle or runtimes.why_not_taken(season, last.version.runtime):
        return
    try:
        quotas.check_room_for(season, bot)
    except ValidationError:
        return
    if _needs_checks(season, last.season):
        queue_check(season, last.version)
    else:
        assert last.chosen_at
        versions.choose_version(season, last.version, last.chosen_at)


def _needs_checks(season: Season, earlier: Season) -> bool:
    """Tell whether a version that passed its check in the earlier season might fail in this one."""
    limits = asdict(season.limits)
    is_tighter = any(limits[name] < old for name, old in asdict(earlier.limits).items())
    return is_tighter or not season.terms.plays_the_same_game_as(earlier.terms)


def _awaited_uploads(season: Season) -> list[Version]:
    checks = season.jobs.filter(checks_a_possible_entry())
    awaited = Version.objects.filter(pk__in=checks.values("version")).select_related("bot")
    return [each for each in awaited if not versions.is_late(season, each.bot, each.uploaded_at)]


def _best_within_limit(season: Season, following: Season, bots: list[Bot]) -> set[int]:
    """Return the ids of the bots that fit in the following season: each entrant's best so far."""
    results = record.contents_of(season)
    entrant_ids = entrant_ids_in(season.league_id)
    counts = Counter[int | None]()
    kept_ids = set()
    for bot in sorted(bots, key=lambda bot: -results.strength(results.rating_of(bot.pk))):
        entrant = bot.entrant_id(entrant_ids)
        counts[entrant] += 1
        if bot.is_baseline or counts[entrant] <= following.bots_an_entrant:
            kept_ids.add(bot.pk)
    return kept_ids
