"""The rows of many tables, and a turn played at all of them.

Everything is a byte and a choice is a multiplication by 0 or 1, which NumPy does dozens at a time.
"""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bullring.engine import ROW_CAPACITY, ROWS, heads, heads_in
from bullring.engine.rules import HIGHEST_CARD

Bytes = NDArray[np.uint8]

_HEADS = bytes(heads(card) for card in range(256))
_INDEXES = np.arange(ROWS, dtype=np.uint8)[:, None]


@dataclass(eq=False)
class Boards:
    """All that matters about the rows at many tables. Each array is `uint8`, `[row, table]`."""

    ends: Bytes
    """Each row's last card."""
    lengths: Bytes
    heads: Bytes

    @classmethod
    def of(cls, boards: Sequence[Sequence[Sequence[int]]]) -> Self:
        """A table for each of these boards, such as `[view.rows]`."""
        if not len(boards) or not all(map(_is_board, boards)):
            raise ValueError(
                "give a list of boards of four rows of 1 to 5 cards, as in [view.rows]"
            )
        rows = [[(row[-1], len(row), heads_in(row)) for row in board] for board in boards]
        return cls(*np.array(rows, np.uint8).T.copy())

    def tile(self, times: int) -> Self:
        """A copy that has all these tables, then all of them again, and so on."""
        return type(self)(*np.tile([self.ends, self.lengths, self.heads], times))

    def play(self, cards: ArrayLike, row_choices: ArrayLike | None = None) -> NDArray[np.int16]:
        """Play `cards[seat, table]`, and return the heads that they take, in the same shape.

        The boards change in place. Where the lowest card is below every row, it takes
        `row_choices[table]`, or by default the cheapest row. For speed, nothing checks that a
        table's cards are different and unplayed.
        """
        cards = np.ascontiguousarray(cards, np.uint8)
        if cards.ndim != 2 or cards.shape[1] != self.ends.shape[1]:
            raise ValueError(f"cards needs shape (seats, {self.ends.shape[1]}), not {cards.shape}")
        ranks = _total(_bits(cards[:, None] < cards))
        has_rank = _bits(ranks[:, None] == np.arange(len(cards), dtype=np.uint8)[:, None])
        ascending = _total(has_rank * cards[:, None])
        chosen = self._cheapest() if row_choices is None else _chosen(row_choices)
        taken = np.empty_like(ascending)
        for rank, card_heads in enumerate(_heads_on(ascending)):
            taken[rank] = self._place(ascending[rank], card_heads, None if rank else chosen)
        return _total(has_rank * taken, axis=1).astype(np.int16)

    def _place(self, cards: Bytes, card_heads: Bytes, chosen: Bytes | None) -> Bytes:
        """Only a turn's first card can be below every row, so only it needs a `chosen` row."""
        # Bytes wrap around, so a row that ends above the card is further than any below it.
        gaps = cards - self.ends
        closest = np.minimum.reduce(gaps)
        joined = _bits(gaps == closest)
        taken = joined & _bits(self.lengths == ROW_CAPACITY)
        if chosen is not None:
            too_low = _bits(closest > HIGHEST_CARD)
            joined ^= too_low & (joined ^ chosen)
            taken ^= too_low & (taken ^ chosen)
        heads_taken = taken * self.heads
        self.ends += joined * gaps
        self.lengths += joined - taken * self.lengths
        self.heads += joined * card_heads - heads_taken
        return _total(heads_taken)

    def _cheapest(self) -> Bytes:
        order = (self.heads.astype(np.uint16) * 8 + self.lengths) * ROWS + _INDEXES
        return _bits(order == np.minimum.reduce(order))


def _is_board(board: Sequence[object]) -> bool:
    return len(board) == ROWS and all(
        isinstance(row, Sized) and 1 <= len(row) <= ROW_CAPACITY for row in board
    )


def _chosen(row_choices: ArrayLike) -> Bytes:
    chosen = _bits(np.equal(row_choices, _INDEXES))
    if not _total(chosen).all():
        raise ValueError("a chosen row's index must be 0 to 3")
    return chosen


def _heads_on(cards: Bytes) -> Bytes:
    # Several times faster than indexing an array, which first widens each byte to eight.
    return np.frombuffer(cards.tobytes().translate(_HEADS), np.uint8).reshape(cards.shape)


def _bits(condition: NDArray[np.bool]) -> Bytes:
    return condition.view(np.uint8)


def _total(values: Bytes, axis: int = 0) -> Bytes:
    total: Bytes = np.add.reduce(values, axis, dtype=np.uint8)
    return total
