"""Guesses at the hidden hands."""

import random
from collections.abc import Sequence

import numpy as np

from bullring.sim._boards import Bytes
from bullring.view import View

Seed = int | Sequence[int] | random.Random | np.random.Generator | None


def sample_hands(view: View, deals: int, *, seed: Seed = None) -> Bytes:
    """Every seat's hand in random deals that agree with the view: `uint8`, `[seat, card, deal]`.

    The other seats' cards are drawn evenly from `view.unseen`. Each hand, the view's own included,
    is in random order, so playing it from first to last is playing at random.
    """
    check_deals(deals)
    rng, size, players = generator(seed), len(view.hand), view.rules.players
    hidden = _draw(view.unseen, (players - 1) * size, deals, rng).reshape(players - 1, size, deals)
    own = _draw(view.hand, size, deals, rng)
    return np.concatenate([hidden[: view.seat], own[None], hidden[view.seat :]])


def check_deals(deals: int) -> None:
    if deals < 1:
        raise ValueError(f"the number of deals must be at least 1, not {deals}")


def generator(seed: Seed) -> np.random.Generator:
    return np.random.default_rng(seed.getrandbits(128) if isinstance(seed, random.Random) else seed)


def _draw(cards: Sequence[int], size: int, deals: int, rng: np.random.Generator) -> Bytes:
    # Sorting random keys, each with its card in the lowest 7 bits, is NumPy's fastest shuffle.
    pairs = rng.integers(2**64, size=(deals * len(cards) + 1) // 2, dtype=np.uint64)
    keys = pairs.view(np.uint32)[: deals * len(cards)].reshape(deals, len(cards))
    keys <<= 7
    keys |= np.array(cards, np.uint32)
    keys.sort()
    return np.ascontiguousarray(keys[:, :size].astype(np.uint8).T) & np.uint8(127)
