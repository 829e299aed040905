"""What a line-up's match would cost, from its bots' measured times, and so how large it is."""

from collections.abc import Sequence

from bullring.engine import HAND_SIZE
from bullring_referee import house, ranking
from bullring_site.bots.models import HOUSE_PREFIX, Entry
from bullring_site.leagues.models import Season

_HEADS_A_ROUND = 15
"""The worst seat takes about this many heads a round, which tells how long a game lasts."""

# What the platform adds to a bot's own times, in seconds on a 2.6 GHz core.
_JOB_SECONDS = 0.06
"""This is for claiming a job and reporting it."""
_LAUNCH_SECONDS = 0.03
"""This is for setting up a seat's sandbox, and taking it down."""
_TURN_SECONDS = 0.0006
"""This is for a seat's calls in one turn, however many tables they cover."""
_DECISION_SECONDS = 22e-6
"""This is for refereeing a decision: once on the worker, and again on the site."""

_USUAL_START_SECONDS = 0.12


def games_for(season: Season, seated: Sequence[Entry], earlier_matches: int | None = None) -> int:
    """Return how many games a match of these entries gets. See `ranking.tables_for`."""
    cost = match_cost(season, seated)
    return ranking.tables_for(cost, noise_of(season).line_up_effect, earlier_matches)


def match_cost(season: Season, seated: Sequence[Entry]) -> ranking.MatchCost:
    costs = [seat_cost(season, entry) for entry in seated]
    return table_cost(
        sum(each.start_seconds for each in costs), sum(each.game_seconds for each in costs)
    )


def table_cost(start_seconds: float, game_seconds: float) -> ranking.MatchCost:
    """Return the cost of a match whose seats' costs add up to these."""
    return ranking.MatchCost(_JOB_SECONDS + start_seconds, game_seconds)


def seat_cost(season: Season, entry: Entry) -> ranking.MatchCost:
    """Estimate what the entry adds to a match's cost, from its matches or else from its check."""
    decisions = HAND_SIZE * _rounds_a_game(season)
    return ranking.MatchCost(
        start_seconds=_start_seconds(entry) + _LAUNCH_SECONDS + decisions * _TURN_SECONDS,
        game_seconds=_game_seconds(season, entry, decisions) + decisions * _DECISION_SECONDS,
    )


def house_game_seconds(season: Season, bot_name: str) -> float:
    """Return about how long this house bot thinks in one game. It has no check to measure that."""
    name = bot_name.removeprefix(HOUSE_PREFIX)
    seconds = house.expected_decision_seconds(name, season.decision_seconds)
    return seconds * HAND_SIZE * _rounds_a_game(season)


def expected_noise(season: Season) -> ranking.Noise:
    """Return the noise that the season's rules suggest, which each fit starts from."""
    return ranking.Noise.expected(_rounds_a_game(season))


def noise_of(season: Season) -> ranking.Noise:
    """Return the noise as far as the season's results have shown it."""
    if season.line_up_effect is None:
        return expected_noise(season)
    return ranking.Noise(luck=1.0, line_up_effect=season.line_up_effect)


def _rounds_a_game(season: Season) -> float:
    return season.rounds or max(1, (season.target or 0) / _HEADS_A_ROUND)


def _start_seconds(entry: Entry) -> float:
    rating = getattr(entry, "rating", None)
    return (rating and rating.start_seconds) or entry.version.start_seconds or _USUAL_START_SECONDS


def _game_seconds(season: Season, entry: Entry, decisions: float) -> float:
    """A bot of unknown speed is taken to use all its time, unless it is a house bot."""
    rating = getattr(entry, "rating", None)
    # Such a bot's work follows the limit, which may have changed since it left the ladder.
    is_on_call = entry.bot.plays_on_request and not entry.is_active
    if rating and rating.decision_seconds is not None and not is_on_call:
        # Forfeits cut games short, and would make a slow bot look fast.
        return float(max(rating.game_seconds, rating.decision_seconds * decisions))
    if entry.bot.is_house:
        return house_game_seconds(season, entry.bot.name)
    return (entry.version.decision_seconds or season.decision_seconds) * decisions
