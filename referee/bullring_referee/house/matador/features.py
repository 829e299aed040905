"""Describes each card of a hand to the network.

Distances are counted in unseen cards, since only those can come between two others. That, and
counting rivals' cards by how many to expect, lets one network serve every table size and deck.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bullring import heads

from .positions import Bytes, Floats, Positions

FEATURES = 48

_HEADS = np.array([heads(card) for card in range(105)], np.float32)
_ROWS = np.arange(4, dtype=np.uint8)[:, None, None]
# By a row's length: how many rivals' cards must join it first for the next card to be its sixth.
_ROOM = np.array([0, 4, 3, 2, 1, 0], np.float32)
_FACTORIALS = np.array([np.inf, 24, 6, 2, 1, 1], np.float32)

Feature = NDArray[Any] | float


def describe(positions: Positions) -> Floats:
    """`[feature, card, table]`, each feature roughly between 0 and 1."""
    hand, boards = positions.hand, positions.boards
    known = np.vstack([positions.seen, hand])
    unseen = max(1, len(positions.rules.cards) - len(known))
    rivals = positions.rules.players - 1
    chance = rivals / unseen
    """That a given unseen card is played in this turn."""

    # From here on the rows are in ascending order, each as its place, length and heads.
    rows = np.array([_unseen_below(boards.ends, known), boards.lengths, boards.heads])
    rows = _pick(rows, _count(boards.ends[:, None] < boards.ends)[:, None] == _ROWS[:, 0])
    place = _unseen_below(hand, known).astype(np.float32)
    rows_below = _count(boards.ends[:, None] < hand)
    lower, own, higher = (
        _pick(rows, rows_below == _ROWS + step).astype(np.float32) for step in (2, 1, 0)
    )
    too_low, on_top = rows_below == 0, rows_below == 4
    cheapest = boards.heads.min(axis=0).astype(np.float32)
    gap = place - own[0]

    features = [
        *_risk(gap, own[1], own[2], chance),
        too_low,
        too_low * cheapest / 5,
        too_low * cheapest / 5 * np.exp(-chance * gap),
        on_top,
        own[2] == cheapest,
        (higher[0] + on_top * np.float32(unseen) - place) / unseen,
        higher[1] / 5,
        higher[2] / 10,
        (place - lower[0]) / unseen,
        lower[1] / 5,
        lower[2] / 10,
        _HEADS.take(hand) / 5,
        *_company(place / np.float32(unseen), rows_below),
        *(rows * np.array([1 / unseen, 0.2, 0.1], np.float32)[:, None, None]).reshape(12, -1),
        cheapest / 5,
        np.exp(np.float32(-chance) * rows[0, 0]),
        len(hand) / 10,
        rivals / 9,
        1 / rivals,
        chance * len(hand),
        positions.sharpness,
        1.0,
    ]
    described = np.empty((FEATURES, *hand.shape), np.float32)
    for slot, feature in zip(described, features, strict=True):
        slot[:] = feature
    return described


def _risk(gap: Floats, length: Floats, row_heads: Floats, chance: float) -> list[Feature]:
    """What a card risks on the row that it follows, `gap` unseen cards away."""
    expected = gap * chance
    nobody = np.exp(-expected)
    index = length.astype(np.intp)
    sixth = nobody * expected ** _ROOM.take(index) / _FACTORIALS.take(index)
    return [
        expected / 3,
        nobody,
        1 / (1 + gap),
        gap < _ROOM.take(index),
        sixth * row_heads / 5,
        sixth * 2,
        row_heads / 10,
        length / 5,
        length == 3,
        length == 4,
        length == 5,
    ]


def _company(place: Floats, rows_below: Bytes) -> list[Feature]:
    """Where a card stands among the others in its hand."""
    edge = np.zeros_like(place[:1])
    spacing = np.sqrt(np.vstack([place, edge + 1]) - np.vstack([edge, place]))
    same_row = rows_below[:, None] == rows_below
    earlier = ~np.tri(len(place), dtype=bool)[:, :, None]
    return [
        place,
        spacing[:-1],
        spacing[1:],
        _count(same_row) / np.float32(5),
        _count(same_row & earlier) / np.float32(3),
    ]


def _unseen_below(cards: Bytes, known: Bytes) -> Bytes:
    return cards - _count(known[:, None] < cards) - np.uint8(1)


def _count(condition: NDArray[np.bool]) -> Bytes:
    count: Bytes = np.add.reduce(condition.view(np.uint8), dtype=np.uint8)
    return count


def _pick(rows: Bytes, wanted: NDArray[np.bool]) -> Bytes:
    """From `rows[fact, row, table]`, the row marked in `wanted[row, n, table]`, or else zeros."""
    picked: Bytes = np.add.reduce(rows[:, :, None] * wanted.view(np.uint8), axis=1, dtype=np.uint8)
    return picked
