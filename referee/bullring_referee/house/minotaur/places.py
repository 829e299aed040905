"""Near the end of a game, what counts is finishing ahead, and not by how much."""

import numpy as np

from bullring import View

from .positions import Floats

REACH = 20
"""A game may well end in this round if somebody is within this many heads of the target."""
HEADS_A_ROUND = 14
"""About what the seat that ends a game takes in a round."""
VARIANCE_A_TURN = 6.0
"""About how much each turn adds to the variance of a seat's heads."""
HEADS_FOR_ALL_PLACES = 28
"""Puts chances on the scale of heads: at the start of a level last round, one is worth 1/28."""


def is_ending(view: View) -> bool:
    if view.rules.target is None:
        return view.round + 1 == view.rules.rounds
    return max(view.totals) + REACH >= view.rules.target


def place_cost(view: View, taken: Floats, own_later: Floats, rivals_later: Floats) -> Floats:
    """Return `[option, deal]`: the share of rivals expected to finish ahead, scaled as heads.

    `taken[seat, option, deal]` is this turn's heads, and the others are the rest of the round's.
    """
    is_own = (np.arange(view.rules.players) == view.seat)[:, None, None]
    totals = np.array(view.totals, np.float32)[:, None, None] + taken
    totals += np.where(is_own, own_later, rivals_later)
    behind = totals[view.seat] - np.delete(totals, view.seat, axis=0)
    turns_left = 9 - view.turn
    beaten = _chance(behind, 2 * VARIANCE_A_TURN * turns_left).mean(axis=0)
    if view.rules.target is not None:
        short = view.rules.target - 0.5 - totals
        goes_on = _chance(short, VARIANCE_A_TURN * turns_left).prod(axis=0)
        more_rounds = 1 + np.maximum(short.min(axis=0), 0) / (2 * HEADS_A_ROUND)
        variance = 2 * VARIANCE_A_TURN * (turns_left + 10 * more_rounds)
        beaten += goes_on * (_chance(behind, variance).mean(axis=0) - beaten)
    cost: Floats = HEADS_FOR_ALL_PLACES * beaten
    return cost


def _chance(expected: Floats, variance: Floats | float) -> Floats:
    """Return the chance that something ends above 0. The curve is close to the normal one."""
    chance: Floats = (1 + np.tanh(0.85 * expected / (variance + 0.1) ** 0.5)) / 2
    return chance
