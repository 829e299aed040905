"""A linear policy over a few features of each card. Training and the bot share it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

WEIGHTS = Path(__file__).with_name("weights.npy")
FEATURES = 7


def describe(observations: Sequence[dict[str, Array]]) -> tuple[Array, Array]:
    """The `features[table, card, feature]`, and whether each card is `legal[table, card]`."""
    numbers = np.array([each["observation"] for each in observations])
    legal = np.array([each["action_mask"][:10] for each in observations], bool)
    hand, ends, lengths, heads = np.split(numbers[:, :22], [10, 14, 18], axis=1)
    gaps = hand[:, :, None] - ends[:, None]
    gaps[gaps < 0] = np.inf
    row, gap = gaps.argmin(axis=2), gaps.min(axis=2)
    fits = np.isfinite(gap)
    length = fits * np.take_along_axis(lengths, row, axis=1)
    row_heads = fits * np.take_along_axis(heads, row, axis=1)
    close = np.exp(-gap / 10)
    features = [
        hand / 104,
        ~fits,
        ~fits * heads.min(axis=1, keepdims=True) / 5,
        length / 5,
        close * (length < 5),
        close * (length == 5) * row_heads / 5,
        (1 - close) * row_heads / 5,
    ]
    return np.stack(features, axis=2), legal


def chances(weights: Array, features: Array, legal: Array) -> Array:
    """How likely the policy is to play each card, as `[table, card]`."""
    scores = np.where(legal, features @ weights, -np.inf)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
