"""Plans, starts, publishes and cancels a season's finals. Refusals are ValidationErrors.

Finals are a `Season` row of their own. All their line-ups are drawn beforehand, and their ratings
start from zero.
"""

from dataclasses import asdict
from functools import partial

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bullring_referee import ranking
from bullring_site.accounts.models import User
from bullring_site.bots import versions
from bullring_site.bots.models import Bot, Entry
from bullring_site.classroom import record
from bullring_site.common import backlog
from bullring_site.desk.log import describe_values, log_action
from bullring_site.desk.models import Action
from bullring_site.jobs import states as job_states
from bullring_site.jobs.models import UNFINISHED_STATES
from bullring_site.jobs.queue import checks_a_possible_entry
from bullring_site.leagues.memberships import entrant_ids_in
from bullring_site.leagues.models import Season
from bullring_site.matches.replays import delete_files
from bullring_site.ratings.fitting import refit
from bullring_site.seasons import batches, seating
from bullring_site.seasons.finals_plan import FinalsPlan, choose_players, plan_finals
from bullring_site.seasons.models import Correction

_ENTRIES_A_BATCH = 100


def start(season: Season, actor: User, games: int, *, rank_by: str, hidden: bool) -> Season:
    """Create the season's finals and seat all their matches. The deadline must have passed."""
    season.refresh_from_db(fields=["deadline", "archived_at"])
    season.check_not_archived()
    _check_may_start(season)
    _delete_cancelled(season)
    planned = plan_finals(season, games)
    entrant_by_entry = _entrant_by_entry(season, planned.players)
    line_ups = _draw(season, planned, entrant_by_entry)  # It takes too long to do under the lock.
    with transaction.atomic():
        season.lock_unless_archived()
        _check_may_start(season)
        has_same_players = _entrant_by_entry(season, choose_players(season)) == entrant_by_entry
        if not has_same_players or cancelled().filter(finals_of=season).exists():
            raise ValidationError(_("The season changed while its finals were drawn. Try again."))
        finals = season.league.seasons.create(
            number=season.number,
            kind=Season.Kind.FINALS,
            finals_of=season,
            rank_by=rank_by,
            games_each=planned.games_each,
            **asdict(season.terms),
        )
        finals.lock()
        _enter_players(finals, planned, line_ups)
        facts = {"games": planned.games_each, "rank_by": rank_by, "hidden": hidden}
        log_action(season.league, actor, Action.FINALS_STARTED, season, describe_values(facts))
        if not hidden:
            _reveal(season, finals)
    seating.seat_all(season)
    return finals


def being_played() -> QuerySet[Season]:
    """Return the finals whose matches may be queued: unfinished ones, and those being corrected."""
    is_open = Q(finished_at=None) | Q(finals_of__in=Correction.objects.values("season"))
    return Season.including_hidden.finals().filter(is_open, is_cancelled=False, draws=None)


@transaction.atomic
def finish_if_played(finals: Season) -> None:
    """Mark the finals finished if all is played and fitted, which fixes the record of open ones."""
    season = finals.finals_of
    assert season
    season.lock()
    finals.lock()
    if finals.matches.filter(finished_at=None, voided_at=None).exists():
        return
    fitted = being_played().filter(pk=finals.pk, finished_at=None, fitted_revision=F("revision"))
    if fitted.update(finished_at=timezone.now()):
        finals.refresh_from_db(fields=["finished_at", "published_at"])
        if finals.published_at:
            record.fix(season)


def publish(season: Season, actor: User) -> None:
    """Show the season's finished finals to everybody, and make their results its record."""
    unfitted = Season.including_hidden.unfitted().filter(finals_of=season)
    for finals in unfitted.exclude(finished_at=None):
        refit(finals)  # A bot has just been disqualified or reinstated.
    with transaction.atomic():
        finals = _lock_finals(season)
        if finals.is_on_record:
            return
        if not finals.finished_at or unfitted.exists():
            raise ValidationError(_("The finals are still being played."))
        _reveal(season, finals)
        record.fix(season)
        log_action(season.league, actor, Action.FINALS_PUBLISHED, season)


def cancel(season: Season, actor: User) -> None:
    """Delete the season's finals and their games. The log keeps how far they had got."""
    with transaction.atomic():
        finals = _lock_finals(season)
        if finals.is_on_record:
            raise ValidationError(_("The finals are finished and published, so they stand."))
        played, matches = progress(finals)
        log_action(season.league, actor, Action.FINALS_CANCELLED, season, f"{played} / {matches}")
        job_states.cancel(finals, finals.jobs.all())
        finals.draws.all().delete()
        Season.including_hidden.filter(pk=finals.pk).update(is_cancelled=True, published_at=None)
    _delete_cancelled(season)


def cancelled() -> QuerySet[Season]:
    """Return the cancelled finals that are not wholly deleted yet."""
    return Season.including_hidden.filter(is_cancelled=True)


@transaction.atomic
def delete_batch(finals: Season) -> bool:
    """Delete some more of cancelled finals, and return whether any of them is left."""
    try:
        finals.lock()
    except Season.DoesNotExist:
        return False  # Somebody else has finished the job.
    latest = finals.matches.order_by("-pk")[: batches.MATCHES_A_BATCH]
    if match_ids := list(latest.values_list("pk", flat=True)):
        matches = finals.matches.filter(pk__in=match_ids)
        delete_files(matches)
        matches.delete()
    else:
        entry_ids = list(finals.entries.values_list("pk", flat=True)[:_ENTRIES_A_BATCH])
        finals.entries.filter(pk__in=entry_ids).delete()
    if finals.entries.exists():
        return True
    finals.delete()
    return False


def progress(finals: Season) -> tuple[int, int]:
    """Return how many of the finals' matches have been played, and how many there are.

    The rematches of a pending correction are no part of the published finals.
    """
    matches = finals.matches.filter(voided_at=None)
    count = matches.count() + seating.unseated_count(finals)
    return (count if finals.is_on_record else matches.exclude(finished_at=None).count()), count


def _check_may_start(season: Season) -> None:
    if season.find_finals():
        raise ValidationError(_("This season has finals already."))
    if not season.is_frozen:
        raise ValidationError(_("Finals can start once the deadline has passed."))
    assert season.deadline
    # Asked first, since an upload leaves the backlog only once its check is queued.
    if backlog.has_any(under=season.league.get_absolute_url(), before=season.deadline):
        problem = _("The site is still taking in what was sent before the deadline. Try again.")
        raise ValidationError(problem)
    awaited = season.jobs.filter(
        checks_a_possible_entry(),
        state__in=UNFINISHED_STATES,
        version__uploaded_at__lt=season.deadline,
    )
    if names := sorted(set(awaited.values_list("version__bot__name", flat=True))):
        problem = _(
            "Uploads from before the deadline have not been checked yet: %(names)s. "
            "The desk shows their jobs."
        )
        raise ValidationError(problem % {"names": ", ".join(names)})


def _lock_finals(season: Season) -> Season:
    """Lock the season and its finals, and return the finals. Raises ValidationError without any."""
    season.lock_unless_archived()
    if (finals := season.find_finals()) is None:
        raise ValidationError(_("This season has no finals."))
    finals.lock()
    finals.refresh_from_db(fields=["finished_at", "published_at"])
    return finals


def _delete_cancelled(season: Season) -> None:
    for finals in cancelled().filter(finals_of=season):
        batches.in_batches(partial(delete_batch, finals))


def _entrant_by_entry(season: Season, players: list[Entry]) -> dict[int, int | None]:
    entrant_ids = entrant_ids_in(season.league_id)
    return {each.pk: each.bot.entrant_id(entrant_ids) for each in players}


def _draw(
    season: Season, planned: FinalsPlan, entrant_by_entry: dict[int, int | None]
) -> list[list[int]]:
    """Return all the finals' line-ups, as lists of the ids of the ladder's entries."""
    filler_ids = [each.pk for each in planned.fillers]
    rng = np.random.default_rng()
    return list(
        ranking.seat_evenly(entrant_by_entry, filler_ids, season.seats, planned.matches_each, rng)
    )


def _enter_players(finals: Season, planned: FinalsPlan, line_ups: list[list[int]]) -> None:
    """Give the finals their entries and their draw. A filler is entered only if it has a seat."""
    seated_ids = set().union(*line_ups)
    seated = {each.pk: each for each in planned.players + planned.fillers if each.pk in seated_ids}
    entries = seating.enter(finals, list(seated.values()))
    ids = {ladder_id: entry.pk for ladder_id, entry in zip(seated, entries, strict=True)}
    seating.draw_matches(finals, [[ids[pk] for pk in each] for each in line_ups], planned.tables)


def _reveal(season: Season, finals: Season) -> None:
    finals.published_at = timezone.now()
    finals.save(update_fields=["published_at"])
    for bot in Bot.objects.filter(entries__season=finals, is_secret=True):
        bot.is_secret = False
        bot.save(update_fields=["is_secret"])
        versions.update_active_version(season, bot)
