"""What a seat believes about the hidden cards, and the positions that the network is shown."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bullring import View
from bullring.engine import HAND_SIZE
from bullring.sim import Boards

from . import inference
from .model import STRANGER
from .positions import SLOTS, Bytes, Floats, Positions


@dataclass(frozen=True)
class Beliefs:
    """A decision has beliefs for one `table`. A search has them for each table that it imagines."""

    unseen: Floats
    """`[table, slot]`: 1 for a card that this seat has not seen, and otherwise 0."""
    held: Floats
    """`[rival, table, slot]`: the chance that a rival holds a card."""
    next_card: Floats
    """`[rival, table, slot]`: the chance that it plays the card in this turn."""
    appeal: Floats
    """`[rival, table, slot]`: about how much it would like to."""
    kinds: Floats
    """`[kind, rival]`: the chance that a rival is of a kind."""

    @classmethod
    def even(cls, view: View) -> Self:
        """Return beliefs that take no time: every unseen card is as likely as another."""
        unseen = np.zeros((1, SLOTS), np.float32)
        unseen[0, [*view.unseen, *view.revealed[: view.seat], *view.revealed[view.seat + 1 :]]] = 1
        shares = np.tile(inference.normalised(unseen), (view.rules.players - 1, 1, 1))
        kinds = np.tile(STRANGER[:, None], len(shares))
        return cls(unseen, shares * (HAND_SIZE - view.turn), shares, np.zeros_like(shares), kinds)

    def positions(self, boards: Boards, hand: Bytes) -> Positions:
        return self._positions(boards, hand, self.unseen, self.held.sum(axis=0))

    def positions_after(self, boards: Boards, hand: Bytes, theirs: Bytes) -> Positions:
        """Return the positions after the rivals have played `theirs[rival, deal]`.

        The deals go through these tables in turn. This is quick, as it uses only that the other
        cards were not played, and not what was played instead.
        """
        unseen = self.unseen_after(theirs)
        held, played = self.held.sum(axis=0), self.next_card.sum(axis=0)
        kept = np.maximum(held - played, 0.001) / np.maximum(1 - played, 0.001)
        kept = unseen * np.tile(kept, (len(unseen) // len(kept), 1))
        kept *= len(hand) * len(theirs) / (kept.sum(axis=1, keepdims=True) + 1e-9)
        return self._positions(boards, hand, unseen, kept)

    def unseen_after(self, theirs: Bytes) -> Floats:
        deals = theirs.shape[1]
        unseen = np.tile(self.unseen, (deals // len(self.unseen), 1))
        unseen[np.arange(deals), theirs] = 0
        return unseen

    def _positions(self, boards: Boards, hand: Bytes, unseen: Floats, held: Floats) -> Positions:
        company = self.kinds.mean(axis=1, keepdims=True).repeat(len(unseen), axis=1)
        return Positions.of(len(self.held) + 1, boards, hand, unseen, held, company)
