"""What one seat knows, at many tables that are all in the same turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bullring import Rules, View
from bullring.sim import Boards

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]


@dataclass
class Positions:
    rules: Rules
    boards: Boards
    hand: Bytes
    """`[card, table]`, ascending."""
    seen: Bytes
    """`[card, table]`: the cards that have been on the rows."""
    sharpness: Floats
    """`[table]`: how well the rivals play, from 0, at random, to 1."""

    @classmethod
    def of(cls, view: View, sharpness: float) -> Self:
        seen = [*view.starting_rows, *(card for turn in view.history for card in turn.cards)]
        boards, sharp = Boards.of([view.rows]), np.array([sharpness], np.float32)
        return cls(view.rules, boards, column(view.hand), column(seen), sharp)

    def tile(self, times: int) -> Self:
        hand, seen = np.tile(self.hand, times), np.tile(self.seen, times)
        sharpness = np.tile(self.sharpness, times)
        return type(self)(self.rules, self.boards.tile(times), hand, seen, sharpness)

    def holding(self, hands: Bytes) -> Self:
        """These tables as each of the seats with `hands[seat, card, table]` sees them."""
        return replace(self.tile(len(hands)), hand=np.hstack(tuple(hands)))

    def play(self, cards: Bytes, row_choices: Bytes | None = None) -> Floats:
        """Play `cards[seat, table]`, this seat's first, and return the cost at each table.

        A game is won by taking less than the others, so the cost is this seat's heads less the
        average of theirs.
        """
        taken = self.boards.play(cards, row_choices).astype(np.float32)
        self.hand = without(self.hand, cards[0])
        self.seen = np.vstack([self.seen, cards])
        cost: Floats = taken[0] - taken[1:].mean(axis=0)
        return cost


def column(cards: Sequence[int]) -> Bytes:
    return np.array(cards, np.uint8)[:, None]


def without(hand: Bytes, cards: Bytes) -> Bytes:
    """An ascending `hand[card, table]`, less one card at each table."""
    return hand[1:] - (hand[:-1] < cards) * (hand[1:] - hand[:-1])
