"""A network that looks at each of some cards in the light of its table."""

from typing import NamedTuple

import numpy as np

from .features import Features
from .positions import Floats

# More than this at once would not fit in the processor's cache.
_CARDS_AT_ONCE = 768


class Layers(NamedTuple):
    """What each layer gave, as `[unit, card, table]`, or `[unit, table]` for the context."""

    lower: Floats
    context: Floats
    middle: Floats
    upper: Floats
    outputs: Floats


class Network(NamedTuple):
    """Three layers look at each card, and the middle one also sees a context.

    The context is one layer on the table's features, and the average over the cards of as many
    of the lower layer's units as `context` has columns left for. Weights are `[output, input]`.
    """

    lower: Floats
    table: Floats
    context: Floats
    middle: Floats
    upper: Floats
    outputs: Floats

    @property
    def averaged_units(self) -> int:
        return int(self.context.shape[1]) - len(self.table)

    def __call__(self, features: Features) -> Floats:
        """Return the outputs, as `[output, card, table]`."""
        _, cards, tables = features.cards.shape
        step = _CARDS_AT_ONCE // cards
        parts = [
            Features(features.cards[:, :, at : at + step], features.tables[:, at : at + step])
            for at in range(0, tables, step)
        ]
        return np.concatenate([self.layers(part).outputs for part in parts], axis=2)

    def layers(self, features: Features) -> Layers:
        lower = _rectify(apply(self.lower, features.cards))
        cards = lower.shape[1]
        average = np.full(cards, 1 / cards, np.float32) @ lower[: self.averaged_units]
        context = np.vstack([_rectify(self.table @ features.tables), average])
        middle = apply(self.middle, lower)
        middle += (self.context @ context)[:, None]
        upper = _rectify(apply(self.upper, _rectify(middle)))
        return Layers(lower, context, middle, upper, apply(self.outputs, upper))


def apply(weights: Floats, units: Floats) -> Floats:
    """Multiply `units[input, card, table]` by the weights."""
    return (weights @ units.reshape(len(units), -1)).reshape(len(weights), *units.shape[1:])


def _rectify(units: Floats) -> Floats:
    return units.clip(0, np.inf, out=units)
