"""Draws the cards that the rivals might play in this turn."""

import numpy as np
from numpy.typing import NDArray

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
        left = np.tile(chances, (len(clashes), 1))
        own[clashes] = _draw_another(left, cards[:rival, clashes], rng.random(len(clashes)))
        cards[rival] = own
    return cards


def guess_at_tables(next_card: Floats, deals: int, options: int, rng: np.random.Generator) -> Bytes:
    """Return `[rival, deal, table]`, from the chances in `next_card[rival, table, slot]`.

    The tables are those of one option, then of the next, and every option meets the same luck.
    """
    rivals, tables, _ = next_card.shape
    steps = np.tile(np.arange(deals)[:, None], (rivals, 1, tables // options))
    evenly = (rng.permuted(steps, axis=1) + rng.random(steps[:, :1].shape)) / deals
    luck = np.tile(evenly, options)
    cards = np.empty((rivals, deals * tables), np.uint8)
    for rival, chances in enumerate(next_card):
        left = np.tile(chances, (deals, 1))
        cards[rival] = _draw_another(left, cards[:rival], luck[rival].ravel())
    return cards.reshape(luck.shape)


def _draw_another(chances: Floats, taken: Bytes, luck: NDArray[np.float64]) -> Bytes:
    """Draw by `chances[deal, slot]` a card that is not among `taken[rival, deal]`."""
    chances[np.arange(len(chances)), taken] = 0
    bounds = chances.cumsum(axis=1)
    below = bounds <= luck[:, None] * bounds[:, SLOTS - 1 :]
    cards: Bytes = below.sum(axis=1, dtype=np.uint8)
    return cards
