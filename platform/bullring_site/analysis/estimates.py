"""Estimates for one seat's decisions in one round. `docs/viewer.md` explains the method."""

from collections.abc import Iterator
from math import sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bullring import View, sim, view_of
from bullring.engine import HAND_SIZE, ROWS, Game
from bullring.replay import GameRecord

Json = dict[str, Any]

DEALS = 2000
BLUNDER_HEADS = 2
"""What a blunder costs at the least, beyond the estimate's error."""
_DOUBT = 0.05
"""The chance that noise takes any gap in a seat's whole game beyond its error."""
# Each card or row is set against each other one of its decision: any of them could look best.
_COMPARISONS_A_ROUND = sum(range(HAND_SIZE)) + HAND_SIZE * (ROWS - 1)


class Decision(NamedTuple):
    view: View
    played: int
    """The card, or the row's index."""


def analyse_game(record: GameRecord) -> list[list[list[Json]]]:
    """By round, then by seat."""
    rounds, seats = range(len(record.game.rounds)), range(record.game.rules.players)
    return [[analyse_round(record, round, seat) for seat in seats] for round in rounds]


def analyse_round(record: GameRecord, round: int, seat: int) -> list[Json]:
    """Ready for JSON. The same game always gives the same answer."""
    comparisons = _COMPARISONS_A_ROUND * len(record.game.rounds)
    return [_analyse(decision, comparisons) for decision in decisions(record, round, seat)]


def decisions(record: GameRecord, number: int, seat: int) -> Iterator[Decision]:
    """Those where the seat had a choice and made it itself."""
    game = Game(record.game.rules)
    for earlier in record.game.rounds[:number]:
        round = game.start_round(earlier.deal)
        for moves in earlier.turns:
            round.play(*moves)
    recorded = record.game.rounds[number]
    round = game.start_round(recorded.deal)
    for turn, (cards, row_choice) in enumerate(recorded.turns):
        if len(round.hands[seat]) > 1 and _is_own(record, seat, (number, turn, False)):
            yield Decision(view_of(game, seat), cards[seat])
        if round.chooser(cards) == seat and _is_own(record, seat, (number, turn, True)):
            assert row_choice is not None
            yield Decision(view_of(game, seat, revealed=cards), row_choice)
        round.play(cards, row_choice)


def judge(heads: NDArray[np.int32], played: int, comparisons: int) -> Json:
    """From `heads[option, deal]`: how much dearer than the best one the played option was."""
    costs = heads.mean(axis=1)
    best = played if costs[played] == costs.min() else int(costs.argmin())
    # All options meet the same deals, so most of the luck cancels out of their differences.
    differences = heads[played] - heads
    errors = differences.std(axis=1, ddof=1) / sqrt(heads.shape[1])
    gap = float(costs[played] - costs[best])
    error = float(errors[best]) * NormalDist().inv_cdf(1 - _DOUBT / 2 / comparisons)
    return {
        "costs": costs.round(2).tolist(),
        "played": played,
        "best": best,
        "gap": round(gap, 2),
        "error": round(error, 2),
        "blunder": gap - error >= BLUNDER_HEADS,
    }


def _analyse(decision: Decision, comparisons: int) -> Json:
    view, played = decision
    options = list(range(ROWS) if view.revealed else view.hand)
    seed = [view.turn, *view.starting_rows, *view.hand]
    heads = sim.rollouts(view, DEALS, seed=seed)[:, :, view.seat]
    return {
        "turn": view.turn,
        "at_row_choice": bool(view.revealed),
        "options": options,
        **judge(heads, options.index(played), comparisons),
    }


def _is_own(record: GameRecord, seat: int, move: tuple[int, int, bool]) -> bool:
    """Whether the bot made this move, and not the referee in its place."""
    for fault in record.faults:
        at = fault.round, fault.turn, fault.at_row_choice
        if fault.seat == seat and (at == move or (fault.forfeit and at < move)):
            return False
    return True
