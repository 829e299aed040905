"""How each kind of player chooses in training."""

import numpy as np
from numpy.typing import NDArray

from bullring.engine import ROW_CAPACITY
from bullring.sim import Boards
from bullring_referee.house.minotaur.model import KINDS
from bullring_referee.house.minotaur.positions import Bytes, Floats

Kinds = NDArray[np.intp]

_DISLIKES: dict[str, dict[str, float]] = {
    "expert": {"price": 7},
    "sound": {"price": 2},
    "loose": {"price": 0.6},
    "random": {},
    "highest": {"number": -0.4},
    "lowest": {"number": 0.4},
    "short row": {"heads now": 4, "length": 3, "gap": 0.1},
    "closest": {"heads now": 1.5, "gap": 0.4},
    "safe high": {"heads now": 4, "number": -0.25},
}
"""A player weighs each card's traits so, adds a whim of about 1, and plays the least disliked."""
_TRAITS = ("price", "number", "heads now", "length", "gap")
_WEIGHTS = np.array(
    [[_DISLIKES[kind].get(trait, 0) for kind in KINDS] for trait in _TRAITS], np.float32
)


def seat_players(players: int, tables: int, rng: np.random.Generator) -> Kinds:
    """Return the kinds, as `[seat, table]`."""
    kinds = rng.choice(len(KINDS), (players, tables), p=list(KINDS.values()))
    # Good play among good players matters most, and the extremes would hardly come up by chance.
    kinds[:, ::2] = rng.random(kinds[:, ::2].shape) < 0.2
    kinds[1:, 1::6] = kinds[1, 1::6]
    kinds[0] = 0
    return kinds


def choose(
    kinds: Kinds, boards: Boards, hand: Bytes, prices: Floats, rng: np.random.Generator
) -> NDArray[np.intp]:
    """Return the index of the card that each table's player chooses from `hand[card, table]`."""
    gaps = hand - boards.ends[:, None].astype(np.float32)
    gaps[gaps < 0] = np.inf
    row = gaps.argmin(axis=0), np.arange(hand.shape[1])
    gap = gaps.min(axis=0)
    too_low = np.isinf(gap)
    length = np.where(too_low, 0, boards.lengths[row])
    heads_now = np.where(
        too_low, boards.heads.min(axis=0), boards.heads[row] * (length == ROW_CAPACITY)
    )
    traits = np.array([prices, hand, heads_now, length, np.where(too_low, 0, gap)], np.float32)
    dislike = (traits * _WEIGHTS[:, None, kinds]).sum(axis=0)
    chosen: NDArray[np.intp] = (dislike - rng.gumbel(size=hand.shape)).argmin(axis=0)
    return chosen
