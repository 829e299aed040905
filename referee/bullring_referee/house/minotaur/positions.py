"""What one seat knows and believes, at many tables that are all in the same turn."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bullring.sim import Boards

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]

SLOTS = 105
"""An array with a place for every card is this long, so that a card's number is its index."""


@dataclass
class Positions:
    """Several tables may share one row of beliefs: table `t` uses row `t` modulo their number."""

    players: int
    boards: Boards
    hand: Bytes
    """`[card, table]`, ascending."""
    unseen_up_to: Floats
    """`[belief, slot]`: how many unseen cards are no higher than this one."""
    held_up_to: Floats
    """`[belief, slot]`: how many of those the rivals are expected to hold."""
    company: Floats
    """`[kind, belief]`: the share of the rivals that are of each kind."""

    @classmethod
    def of(
        cls,
        players: int,
        boards: Boards,
        hand: Bytes,
        unseen: Floats,
        held: Floats,
        company: Floats,
    ) -> Self:
        """`unseen[belief, slot]` is 0 or 1, and `held` the chance that a rival has that card."""
        return cls(players, boards, hand, unseen.cumsum(axis=1), held.cumsum(axis=1), company)

    def at_tables(self, boards: Boards, hand: Bytes) -> Self:
        """Return other tables with the same beliefs."""
        return replace(self, boards=boards, hand=hand)


def without(hand: Bytes, cards: Bytes) -> Bytes:
    """Return an ascending `hand[card, table]`, less one card at each table."""
    rest: Bytes = np.where(hand[:-1] < cards, hand[:-1], hand[1:])
    return rest
