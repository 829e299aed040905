"""Views as arrays, and actions as moves. Their sizes are the same under all rules."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from bullring.engine import HAND_SIZE, ROW_CAPACITY, ROWS, Rules, heads, heads_in
from bullring.engine.rules import HIGHEST_CARD, MAX_PLAYERS
from bullring.view import View

ACTIONS = HAND_SIZE + ROWS
OBSERVATION_SIZE = HAND_SIZE + 3 * ROWS + 2 * MAX_PLAYERS + 2 + HIGHEST_CARD

Observation = dict[str, NDArray[Any]]


def observe(view: View) -> Observation:
    """The `observation` and `action_mask` that the environment gives for this view.

    The observation's numbers are not scaled, and zeros fill the places that are not in use:

        0:10    the hand, ascending
        10:14   each row's last card
        14:18   each row's length
        18:22   each row's heads
        22:32   at a row choice, the revealed cards, from this seat on
        32:42   the game's totals, from this seat on
        42      the number of players
        43      the round
        44:148  for each card from 1 up, 1 if it is unseen
    """
    known = [
        *_padded(view.hand, HAND_SIZE),
        *(row[-1] for row in view.rows),
        *map(len, view.rows),
        *map(heads_in, view.rows),
        *_padded(view.revealed[view.seat :] + view.revealed[: view.seat], MAX_PLAYERS),
        *_padded(view.totals[view.seat :] + view.totals[: view.seat], MAX_PLAYERS),
        view.rules.players,
        view.round,
    ]
    observation = np.zeros(OBSERVATION_SIZE, np.float32)
    observation[: len(known)] = known
    observation[len(known) - 1 :].put(view.unseen, 1)
    mask = np.zeros(ACTIONS, np.int8)
    mask.put(_legal(view), 1)
    return {"observation": observation, "action_mask": mask}


def upper_bounds(rules: Rules) -> NDArray[np.float32]:
    """For each place of the observation."""
    deck = heads_in(rules.cards)
    if rules.target is None:
        assert rules.rounds is not None
        rounds, total = rules.rounds, rules.rounds * deck
    else:
        # The rows cannot hold a whole round's cards, so each round costs somebody a head.
        rounds, total = rules.players * rules.target, rules.target + deck
    dearest_row = sum(sorted(map(heads, rules.cards))[-ROW_CAPACITY:])
    bounds = [
        *[HIGHEST_CARD] * (HAND_SIZE + ROWS),
        *[ROW_CAPACITY] * ROWS,
        *[dearest_row] * ROWS,
        *[HIGHEST_CARD] * MAX_PLAYERS,
        *[total] * MAX_PLAYERS,
        MAX_PLAYERS,
        rounds,
        *[1] * HIGHEST_CARD,
    ]
    return np.array(bounds, np.float32)


def move_for(view: View, action: SupportsIndex) -> int:
    """The card or row that an action stands for. Raises ValueError if it is not legal.

    Actions 0 to 9 play the card at that place in the hand, and 10 to 13 take a row.
    """
    index, legal = operator.index(action), _legal(view)
    if index not in legal:
        raise ValueError(f"action {index} is not legal here, only {list(legal)}")
    return index - HAND_SIZE if view.revealed else view.hand[index]


def _legal(view: View) -> range:
    return range(HAND_SIZE, ACTIONS) if view.revealed else range(len(view.hand))


def _padded(values: Sequence[int], size: int) -> list[int]:
    return [*values, *[0] * (size - len(values))]
