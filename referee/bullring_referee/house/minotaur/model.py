"""The two networks: one prices this seat's cards, and one knows how others tend to choose."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bullring.sim import Boards

from .features import Features, describe_hand, describe_in_public
from .network import Network
from .positions import SLOTS, Bytes, Floats, Positions

WEIGHTS = Path(__file__).with_name("weights.npz")
KINDS = {
    "expert": 0.3,
    "sound": 0.25,
    "loose": 0.1,
    "random": 0.1,
    "highest": 0.05,
    "lowest": 0.05,
    "short row": 0.05,
    "closest": 0.05,
    "safe high": 0.05,
}
"""The kinds of player that the model knows, and how likely a stranger is to be of each."""
STRANGER = np.array(list(KINDS.values()), np.float32)


class Prices(NamedTuple):
    """What the rest of the round is expected to bring."""

    cost: Floats
    """This seat's heads less an average rival's. A game is won by taking less than the others."""
    own_heads: Floats


class Model(NamedTuple):
    values: Network
    habits: Network

    def price_cards(self, positions: Positions) -> Prices:
        """Price playing each card now, and the rest of the hand well: `[card, table]`."""
        return prices_from(self.values(describe_hand(positions)))

    def price_hands(self, positions: Positions) -> Prices:
        """Price each table's hand, if its best card is played: `[table]`."""
        if not len(positions.hand):
            return Prices(*np.zeros((2, positions.hand.shape[1]), np.float32))
        prices = self.price_cards(positions)
        best = prices.cost.argmin(axis=0), np.arange(positions.hand.shape[1])
        return Prices(prices.cost[best], prices.own_heads[best])

    def appeal(self, players: int, boards: Boards, unplayed: Floats, hand_size: int) -> Floats:
        """Return `[kind, table, slot]`: how much each kind would like to play each card now.

        A card whose appeal is higher by 1 is chosen e times as often from a hand with both.
        """
        deck = np.arange(SLOTS, dtype=np.uint8)[:, None].repeat(len(unplayed), axis=1)
        features = in_public(players, boards, deck, unplayed, hand_size)
        return self.habits(features).transpose(0, 2, 1)

    def save(self, file: Path) -> None:
        arrays = {
            f"{part}.{layer}": weights
            for part, network in self._asdict().items()
            for layer, weights in network._asdict().items()
        }
        with file.open("wb") as opened:
            np.savez(opened, **arrays)


@cache
def load_model(file: Path = WEIGHTS) -> Model:
    with np.load(file) as arrays:
        networks = [
            Network(*(arrays[f"{part}.{layer}"] for layer in Network._fields))
            for part in Model._fields
        ]
    return Model(*networks)


def prices_from(outputs: Floats) -> Prices:
    """Each card is a burden to hold, whichever is played, and has a price if it is played now."""
    burdens, prices = outputs[:2], outputs[2:]
    return Prices(*(burdens.sum(axis=1, keepdims=True) + prices))


def in_public(
    players: int, boards: Boards, cards: Bytes, unplayed: Floats, hand_size: int
) -> Features:
    """Describe `cards[card, table]` to the habits' network. `unplayed` is `[table, slot]`."""
    held = unplayed * (hand_size * (players - 1) / unplayed.sum(axis=1, keepdims=True))
    no_company = np.empty((0, len(unplayed)), np.float32)
    positions = Positions.of(players, boards, cards, unplayed, held, no_company)
    return describe_in_public(positions, hand_size)
