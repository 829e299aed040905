"""Draws the cards that the rivals might play in this turn."""

import numpy as np

from .positions import SLOTS, Bytes, Floats

_SWAPS = 2


def guess_cards(next_card: Floats, deals: int, rng: np.random.Generator) -> Bytes:
    """Return `[rival, deal]`, from the chances in `next_card[rival, slot]`.

    Each card comes up as nearly as possible in proportion to its chance, which leaves less luck
    in an average than independent draws would. No deal has a card twice.
    """
    cards = np.empty((len(next_card), deals), np.uint8)
    for rival, chances in enumerate(next_card.astype(np.float64)):
        bounds = chances.cumsum()
        evenly = (np.arange(deals) + rng.random()) * (bounds[-1] / deals)
        own = rng.permutation(bounds.searchsorted(evenly, side="right"))
        clashes = np.flatnonzero((cards[:rival] == own).any(axis=0))
        # Swapping between deals mends most clashes, and keeps each card's count.
        for _ in range(_SWAPS):
            own[clashes] = rng.permutation(own[clashes])
            clashes = clashes[(cards[:rival, clashes] == own[clashes]).any(axis=0)]
        own[clashes] = _draw_another(chances, cards[:rival, clashes], rng)
        cards[rival] = own
    return cards


def _draw_another(chances: Floats, taken: Bytes, rng: np.random.Generator) -> Bytes:
    """Draw a card for each deal that is not among its `taken[rival, deal]`."""
    deals = taken.shape[1]
    left = np.tile(chances, (deals, 1))
    left[np.arange(deals), taken] = 0
    bounds = left.cumsum(axis=1)
    below = bounds <= rng.random((deals, 1)) * bounds[:, SLOTS - 1 :]
    cards: Bytes = below.sum(axis=1, dtype=np.uint8)
    return cards
