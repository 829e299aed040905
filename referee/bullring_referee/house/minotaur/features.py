"""Describes cards and tables to the networks. Every feature is roughly between 0 and 1.

A distance between two cards is counted in two ways: in unseen cards, which says what can come
between them, and in cards that the rivals are expected to hold, which says what probably will.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bullring import heads

from .positions import SLOTS, Bytes, Floats, Positions

Feature = NDArray[Any] | float

_HEADS = np.array([heads(card) for card in range(SLOTS)], np.float32)
_FACTORIALS = np.array([1, 1, 2, 6, 24, np.inf], np.float32)


class Features(NamedTuple):
    cards: Floats
    """`[feature, card, table]`."""
    tables: Floats
    """`[feature, table]`."""


class _Rows(NamedTuple):
    """Facts about rows. Where there is no such row, its length and heads are 0."""

    unseen_up_to: Floats
    held_up_to: Floats
    length: Floats
    heads: Floats


def describe_hand(positions: Positions) -> Features:
    """Describe each card of the hand, with what its holder knows."""
    layout = _Layout(positions, len(positions.hand))
    cards = [*layout.on_the_rows(), *layout.in_the_hand()]
    company = np.tile(positions.company, layout.tables // positions.company.shape[1])
    return layout.stack(cards, [*layout.of_the_table(), *company])


def describe_in_public(positions: Positions, hand_size: int) -> Features:
    """Describe each card of `positions.hand` by itself, as it looks to the whole table."""
    layout = _Layout(positions, hand_size)
    return layout.stack(layout.on_the_rows(), layout.of_the_table())


class _Layout:
    """Where some cards stand among the rows and the unseen cards."""

    def __init__(self, positions: Positions, hand_size: int) -> None:
        self.cards, boards = positions.hand, positions.boards
        self.hand_size, self.rivals = hand_size, positions.players - 1
        self.tables = self.cards.shape[1]
        tables = np.arange(self.tables)
        starts = tables % len(positions.unseen_up_to) * SLOTS
        self.all_unseen = positions.unseen_up_to.take(starts + SLOTS - 1)
        self.all_held = hand_size * self.rivals
        slots = starts + self.cards
        self.unseen_up_to = positions.unseen_up_to.take(slots)
        self.held_up_to = positions.held_up_to.take(slots)

        # The rows ascend from index 2 to 5. The others stand for the deck's two ends.
        rows = np.zeros((4, 7, self.tables), np.float32)
        rows[0, 6], rows[1, 6] = self.all_unseen, self.all_held
        places = (_count(boards.ends[:, None] < boards.ends) + 2) * np.intp(self.tables) + tables
        ends = starts + boards.ends
        rows[0].put(places, positions.unseen_up_to.take(ends))
        rows[1].put(places, positions.held_up_to.take(ends))
        rows[2].put(places, boards.lengths)
        rows[3].put(places, boards.heads)
        self.rows = _Rows(*rows[:, 2:6])
        self.cheapest = self.rows.heads.min(axis=0)
        self.rows_below = _count(boards.ends[:, None] < self.cards)
        lowest = self.rows_below * np.intp(self.tables) + tables
        self.lower, self.own, self.higher = (
            _Rows(*(fact[step:].take(lowest) for fact in rows)) for step in range(3)
        )

    def on_the_rows(self) -> list[Feature]:
        own, lower, higher = self.own, self.lower, self.higher
        gap = self.unseen_up_to - own.unseen_up_to
        held_in_gap = self.held_up_to - own.held_up_to
        expected = held_in_gap / self.hand_size
        nobody_comes = np.exp(-expected)
        room = 5 - own.length
        sixth = nobody_comes * expected**room / _FACTORIALS.take(room.astype(np.intp))
        too_low = self.rows_below == 0
        price_of_low = too_low * (self.cheapest / 5)
        return [
            self.held_up_to / self.all_held,
            self.unseen_up_to / self.all_unseen,
            expected / 3,
            nobody_comes,
            1 / (1 + held_in_gap),
            1 / (1 + gap),
            gap < room,
            sixth * 2,
            sixth * own.heads / 5,
            own.heads / 10,
            own.length / 5,
            own.length == 3,
            own.length == 4,
            own.length == 5,
            too_low,
            price_of_low,
            price_of_low * nobody_comes,
            self.rows_below == 1,
            self.rows_below == 4,
            own.heads == self.cheapest,
            np.sqrt(np.abs(higher.held_up_to - self.held_up_to) / self.all_held),
            higher.length / 5,
            higher.heads / 10,
            (self.held_up_to - lower.held_up_to) / self.all_held,
            lower.length / 5,
            lower.heads / 10,
            _HEADS.take(self.cards) / 5,
            self.cheapest / 5,
            self.hand_size / 10,
            1 / self.hand_size,
            self.rivals / 9,
            1.0,
        ]

    def in_the_hand(self) -> list[Feature]:
        edge = np.zeros((1, self.tables), np.float32)
        held = np.vstack([edge, self.held_up_to, edge + self.all_held])
        spacing = np.abs(held[1:] - held[:-1])
        apart, close = np.sqrt(spacing / self.all_held), 1 / (1 + spacing)
        same_row = self.rows_below[:, None] == self.rows_below
        earlier = _count(same_row & ~np.tri(self.hand_size, dtype=bool)[:, :, None])
        return [
            apart[:-1],
            apart[1:],
            close[:-1],
            close[1:],
            _count(same_row) / np.float32(5),
            earlier / np.float32(3),
            earlier == 0,
            earlier + self.own.length == 5,
        ]

    def of_the_table(self) -> list[Feature]:
        rows = self.rows
        return [
            *(rows.held_up_to / self.all_held),
            *(rows.length / 5),
            *(rows.length == 5),
            *(rows.heads / 10),
            self.cheapest / 5,
            np.exp(-rows.held_up_to[0] / self.hand_size),
            self.all_held / self.all_unseen,
            self.hand_size / 10,
            1 / self.hand_size,
            self.rivals / 9,
            1 / self.rivals,
            1.0,
        ]

    def stack(self, cards: list[Feature], tables: list[Feature]) -> Features:
        return Features(_stack(cards, self.cards.shape), _stack(tables, (self.tables,)))


def _stack(features: list[Feature], shape: tuple[int, ...]) -> Floats:
    stacked = np.empty((len(features), *shape), np.float32)
    for index, feature in enumerate(features):
        stacked[index] = feature
    return stacked


def _count(condition: NDArray[np.bool]) -> Bytes:
    count: Bytes = condition.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return count
