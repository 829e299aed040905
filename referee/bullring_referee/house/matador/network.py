"""A small network that estimates what each card of a hand will cost by the end of the round."""

from typing import NamedTuple

import numpy as np

from .features import describe
from .positions import Floats, Positions

# More than this at once would not fit in the processor's cache.
_CARDS_AT_ONCE = 1024


class Network(NamedTuple):
    """Two layers look at each card. The second also sees the first's average over the hand."""

    first: Floats
    second: Floats
    context: Floats
    bias: Floats
    last: Floats

    def costs(self, positions: Positions) -> Floats:
        """`[card, table]`: the cost of playing a card now, and the rest of the hand well."""
        features = describe(positions)
        step = _CARDS_AT_ONCE // len(positions.hand)
        parts = [features[:, :, at : at + step] for at in range(0, features.shape[2], step)]
        return np.hstack([self.layers(part)[-1] for part in parts])

    def layers(self, features: Floats) -> tuple[Floats, Floats, Floats]:
        """Both hidden layers, as `[card, table, unit]`, and the costs."""
        _, cards, tables = features.shape
        lower = features.reshape(-1, cards * tables).T @ self.first
        upper = (rectify(lower) @ self.second).reshape(cards, tables, -1)
        lower = lower.reshape(cards, tables, -1)
        upper += lower.sum(axis=0) @ (self.context / cards) + self.bias
        outputs = rectify(upper).reshape(cards * tables, -1) @ self.last
        # Each card is a burden to hold, whichever is played, and has a price if it is played now.
        burden, price = outputs.T.reshape(2, cards, tables)
        return lower, upper, burden.sum(axis=0) + price


def rectify(units: Floats) -> Floats:
    return units.clip(0, np.inf, out=units)
