"""Judges a seat's decisions as `house:minotaur` would. `docs/viewer.md` explains the method."""

from collections.abc import Callable
from math import sqrt

import numpy as np

from bullring import View
from bullring.replay import GameRecord
from bullring_referee.house.minotaur.model import load_model
from bullring_referee.house.minotaur.rivals import Rivals
from bullring_site.analysis.causes import BEST, PLAYED, Json, main_cause
from bullring_site.analysis.decisions import Decision, decisions, views_at_round_ends
from bullring_site.analysis.trials import Heads, Trial, saving_in_crude_play, try_options

BLUNDER_HEADS = 2
"""A blunder costs at least this many heads beyond the error, and so many of the seat's own."""
CRUDE_HEADS = 1.5
"""The best option must still save this many if the rest of the hand is played crudely."""
NETWORK_ERROR = 0.3
"""This many heads are added to every margin of error, since the network's estimates are rough."""
ROUNDS_STUDIED = 6
"""The rivals are judged by this many of the rounds before."""

_CARDS_A_TRIAL = 3000
"""The network prices about this many cards in a trial, which bounds the work."""
_MOST_DEALS = 300
_STANDARD_ERRORS = 1.96


def analyse_game(record: GameRecord) -> list[list[list[Json]]]:
    """Return the analysis of every decision in a game, by round and then by seat."""
    rounds = range(len(record.game.rounds))
    seats = range(record.game.rules.players)
    return [[analyse_round(record, round, seat) for seat in seats] for round in rounds]


def analyse_round(record: GameRecord, round: int, seat: int) -> list[Json]:
    """Return the analysis of a seat's decisions in one round, ready for JSON.

    The same game always gives the same answer.
    """
    rivals = Rivals(load_model(), record.game.rules, seat)
    for view in views_at_round_ends(record, range(round)[-ROUNDS_STUDIED:], seat):
        rivals.study(view)
    return [_analyse(decision, rivals) for decision in decisions(record, round, seat)]


def judge(view: View, pair: Trial, crude_saving: Callable[[], float]) -> Json:
    """Say how much more the played option costs than the other one, from a trial of the two.

    `crude_saving` gives the second opinion that a blunder needs.
    """
    gap, error = _difference(pair.costs)
    own_gap, own_error = _difference(pair.own)
    is_costly = gap - error >= BLUNDER_HEADS
    costs_the_seat = own_gap - own_error >= BLUNDER_HEADS
    return {
        "gap": round(max(0.0, gap), 2),
        "error": round(error, 2) if gap > 0 else 0.0,
        "blunder": is_costly and costs_the_seat and crude_saving() >= CRUDE_HEADS,
        "why": main_cause(view, pair) if is_costly else None,
    }


def _analyse(decision: Decision, rivals: Rivals) -> Json:
    view, options = decision.view, decision.options
    played = options.index(decision.played)
    rivals.watch(view)
    rng = np.random.default_rng([view.turn, *view.starting_rows, *view.hand])
    survey = try_options(rivals, view, options, _deals(view, len(options)), rng)
    costs = survey.costs.mean(axis=1)
    other = next(int(option) for option in costs.argsort(kind="stable") if option != played)
    pair = survey.of([played, other])
    gap, error = _difference(pair.costs)
    if gap + error > 0 and not view.revealed:
        # The least of several noisy costs looks too good, so the gap is measured on fresh deals.
        pair = try_options(rivals, view, [options[played], options[other]], _deals(view, 2), rng)
        costs[played] = costs[other] + _difference(pair.costs)[0]
    verdict = judge(view, pair, lambda: saving_in_crude_play(view, played, other, rng))
    is_best = verdict["gap"] == 0
    least_heads = max(0.0, pair.own[PLAYED if is_best else BEST].mean())
    return {
        "turn": view.turn,
        "at_row_choice": bool(view.revealed),
        "options": options,
        # Shifted so that the best option's cost is the seat's own heads, which a reader can feel.
        "costs": (costs - costs.min() + least_heads).round(2).tolist(),
        "played": played,
        "best": played if is_best else other,
        **verdict,
    }


def _deals(view: View, options: int) -> int:
    if view.revealed:
        return 1  # Nothing in the turn is hidden.
    return min(_MOST_DEALS, _CARDS_A_TRIAL // (options * (len(view.hand) - 1)))


def _difference(heads: Heads) -> tuple[float, float]:
    """Return the played option's mean less the other's, and its margin of error."""
    # Both meet the same deals, so most of the luck cancels out.
    differences = heads[PLAYED] - heads[BEST]
    luck = _STANDARD_ERRORS * differences.std() / sqrt(len(differences))
    return float(differences.mean()), float(luck) + NETWORK_ERROR
