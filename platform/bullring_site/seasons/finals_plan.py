"""Who would play in a season's finals, how much, and how long that would take."""

import math
from dataclasses import dataclass
from statistics import fmean, median

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Prefetch, Sum
from django.utils.translation import gettext as _

from bullring_referee import ranking
from bullring_referee.limits import MAX_TABLES
from bullring_referee.ranking.ratings import PROVISIONAL_OPPONENTS
from bullring_site.bots import versions
from bullring_site.bots.house import entries_on_call
from bullring_site.bots.models import Entry
from bullring_site.classroom.marking import marking_bot_ids
from bullring_site.jobs.fair_shares import LINE_WEIGHTS
from bullring_site.jobs.models import Attempt, Job
from bullring_site.jobs.workers import current_fleet
from bullring_site.leagues.memberships import entrant_ids_in
from bullring_site.leagues.models import Season
from bullring_site.matches.models import Seat
from bullring_site.matches.sizing import match_cost, noise_of, seat_cost, table_cost

MIN_GAMES = 10
MAX_GAMES = 100_000
MAX_MATCHES = 20_000
_LEAST_MATCHES = 10
"""Each bot plays at least this many matches, so that it meets enough line-ups."""
_TIMED_MATCHES = 30
"""The workers' pace is judged by this many of the ladder's latest matches."""
_LEAST_TIMED_MATCHES = 5


@dataclass(frozen=True)
class FinalsPlan:
    """A plan says who would play in the finals, how much, and how long that would take."""

    players: list[Entry]
    """These ladder entries play: the contestants', the baselines, and the marking's house bots."""
    fillers: list[Entry]
    """These entries of house bots fill any seats left over."""
    tables: int
    """Each match has this many games."""
    matches_each: int
    matches: int
    slots: int
    seconds: float
    """The finals take about this long on all the slots, or on one if no worker is running."""

    @property
    def games_each(self) -> int:
        return self.tables * self.matches_each


def choose_players(season: Season) -> list[Entry]:
    marking_ids = marking_bot_ids(season)
    entries = versions.submitted_entries(season) + entries_on_call(season)
    return [each for each in entries if not each.bot.is_house or each.bot_id in marking_ids]


def plan_finals(season: Season, games: int) -> FinalsPlan:
    """Plan finals of at least this many games a bot, rounded up so that all play equally many."""
    if not MIN_GAMES <= games <= MAX_GAMES:
        problem = _("On this site it can be from %(least)g to %(most)g.")
        raise ValidationError({"games": problem % {"least": MIN_GAMES, "most": MAX_GAMES}})
    players = choose_players(season)
    if all(each.bot.is_yardstick for each in players):
        raise ValidationError(_("No contestant has entered a bot, so there is nothing to play."))
    fillers = [each for each in versions.submitted_entries(season) if each.bot.is_filler]
    entrant_ids = entrant_ids_in(season.league_id)
    # A bot without an entrant counts as an entrant of its own.
    distinct_entrants = {each.bot.entrant_id(entrant_ids) or -each.bot_id for each in players}
    players_a_table = min(season.seats, len(distinct_entrants))
    cost = _mean_cost(
        season, [(players, players_a_table), (fillers, season.seats - players_a_table)]
    )

    best_tables = ranking.tables_for(cost, noise_of(season).line_up_effect)
    least_matches = max(_LEAST_MATCHES, math.ceil(PROVISIONAL_OPPONENTS / (season.seats - 1)))
    tables = min(games // least_matches, best_tables)
    tables = max(tables, math.ceil(games * len(players) / players_a_table / MAX_MATCHES))
    if tables > MAX_TABLES:
        problem = _("With this many bots, each can play up to %(limit)d games.")
        most = MAX_TABLES * MAX_MATCHES * players_a_table // len(players)
        raise ValidationError({"games": problem % {"limit": most}})
    # The matches of each bot come in multiples of this, so that the last table is full too.
    step = players_a_table // math.gcd(len(players), players_a_table)
    matches_each = step * math.ceil(games / tables / step)
    tables = math.ceil(games / matches_each)
    matches = matches_each * len(players) // players_a_table
    slots = len(current_fleet().workers)
    work_seconds = matches * cost.seconds(tables) / _finals_share(season) + _seconds_left_in_slots()
    seconds = work_seconds * _workers_pace(season) / max(slots, 1)
    return FinalsPlan(players, fillers, tables, matches_each, matches, slots, seconds)


def _mean_cost(season: Season, pools: list[tuple[list[Entry], int]]) -> ranking.MatchCost:
    """Return the cost of a typical match, which draws so many seats from each pool of entries."""
    start_seconds = game_seconds = 0.0
    for entries, seats in pools:
        costs = [seat_cost(season, entry) for entry in entries]
        start_seconds += seats * fmean(each.start_seconds for each in costs)
        game_seconds += seats * fmean(each.game_seconds for each in costs)
    return table_cost(start_seconds, game_seconds)


def _finals_share(season: Season) -> float:
    """Return the share of the league's time that the finals get, since its ladder plays on."""
    if not Job.objects.filter(
        season=season, priority=Job.Priority.LADDER, state=Job.State.WAITING
    ).exists():
        return 1.0
    finals, ladder = LINE_WEIGHTS[Job.Priority.FINALS], LINE_WEIGHTS[Job.Priority.LADDER]
    return finals / (finals + ladder)


def _seconds_left_in_slots() -> float:
    """Return the work that the slots must finish first. On average, a running job is half done."""
    running = Attempt.objects.filter(state=Attempt.State.RUNNING, worker__spare_memory_mb=None)
    return float(running.aggregate(seconds=Sum("job__expected_seconds"))["seconds"] or 0) / 2


def _workers_pace(season: Season) -> float:
    """Return the ratio of the time that the ladder's matches took to what their costs foretell.

    Costs cannot know how many cores a slot has for its bots' starts, or how far away it is.
    """
    latest = _timed_matches(season)
    if len(latest) < _LEAST_TIMED_MATCHES:
        return 1.0
    seats = Seat.objects.select_related("entry__bot", "entry__version", "entry__rating")
    ratios = []
    for match in season.matches.filter(pk__in=latest).prefetch_related(Prefetch("seats", seats)):
        cost = match_cost(season, [seat.entry for seat in match.seats.all()])
        ratios.append(latest[match.pk] / cost.seconds(match.games))
    return median(ratios)


def _timed_matches(season: Season) -> dict[int, float]:
    """Return the seconds of the ladder's latest matches that had their slots' cores to themselves.

    A busy extra lane slows the slots, as in the rush before a deadline, but is idle in the finals.
    """
    beside_a_lane = Attempt.objects.filter(
        worker__spare_memory_mb__isnull=False,
        started_at__lt=OuterRef("ended_at"),
        ended_at__gt=OuterRef("started_at"),
    )
    timed = Attempt.objects.filter(
        ~Exists(beside_a_lane),
        state=Attempt.State.DONE,
        job__season=season,
        job__match__is_rated=True,
    )
    latest = timed.order_by("-pk").values_list("job__match", "started_at", "ended_at")
    return {
        match: (ended_at - started_at).total_seconds()
        for match, started_at, ended_at in latest[:_TIMED_MATCHES]
        if started_at and ended_at
    }
