"""The boss: a self-taught network picks a few cards, and a turn of looking ahead decides."""

from pathlib import Path
from typing import ClassVar

import numpy as np

from bullring import Bot, View
from bullring.sim import sample_hands

from .network import Network
from .positions import Bytes, Floats, Positions, column
from .rivals import Rivals
from .search import guess_cards, try_cards, try_turn

WORK = 12_000
"""How many cards the network looks at for one decision."""
SECONDS = 0.012
"""Enough for that much work. With less time, it does less."""
CANDIDATES = 3
MARGIN = 1.0
"""A card that looks this many heads worse than the best is not worth a search."""
FIRST_IMPRESSION = 60
"""The network's own estimate counts as much as this many deals."""


class Matador(Bot):
    network: ClassVar[Network]

    @classmethod
    def load(cls) -> None:
        with np.load(Path(__file__).with_name("weights.npz")) as weights:
            cls.network = Network(**weights)

    def __init__(self) -> None:
        self.rivals = Rivals(self.network)

    def choose_card(self, view: View) -> int:
        if len(view.hand) == 1:
            return view.hand[0]
        work = int(WORK * min(1, self.time_left() / SECONDS))
        position = Positions.of(view, self.rivals.sharpness(view))
        costs = self.network.costs(position)[:, 0]
        best = costs.argsort()[:CANDIDATES]
        best = best[costs[best] < costs.min() + MARGIN]
        cards, costs = position.hand[best], costs[best]
        deals = work // (len(view.hand) * (view.rules.players - 1 + len(cards)))
        if len(cards) > 1 and deals >= FIRST_IMPRESSION // 4:
            found = self.search(view, position, cards, deals)
            costs = FIRST_IMPRESSION * costs + found.sum(axis=1)
        return int(cards[costs.argmin(), 0])

    def search(self, view: View, position: Positions, cards: Bytes, deals: int) -> Floats:
        """The cost of each card in each deal, if the rivals choose as they have so far."""
        rng = np.random.default_rng(self.rng.getrandbits(128))
        hands = np.delete(sample_hands(view, deals, seed=rng), view.seat, axis=0)
        hands.sort(axis=1)
        positions = position.tile(deals)
        noise = self.rivals.sample_noise(view, deals, rng)
        played = guess_cards(self.network, positions, hands, noise, rng)
        return try_cards(self.network, positions, np.tile(cards, deals), played)

    def choose_row(self, view: View) -> int:
        """Every card of the turn is known, so each row is tried once, with no guessing."""
        position = Positions.of(view, self.rivals.sharpness(view))
        # This seat's card is the lowest, so sorting puts it first, as `Positions` expects.
        cards = column(sorted(view.revealed))
        position.hand = column(sorted([*view.hand, view.revealed[view.seat]]))
        rows = np.arange(4, dtype=np.uint8)
        return int(try_turn(self.network, position.tile(4), np.tile(cards, 4), rows).argmin())

    def round_ended(self, view: View) -> None:
        for turn in range(len(view.history) - 1):
            if self.time_left():
                self.rivals.study(view, turn)
