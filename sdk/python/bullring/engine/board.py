"""Cards and rows: what a card costs, where it goes and what it takes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bullring.engine.rules import HIGHEST_CARD, ROW_CAPACITY, ROWS, RuleError

Rows = Sequence[Sequence[int]]


def heads(card: int) -> int:
    """The bull heads on a card."""
    if card == 55:
        return 7
    if card % 11 == 0:
        return 5
    if card % 10 == 0:
        return 3
    if card % 5 == 0:
        return 2
    return 1


_HEADS = [heads(card) for card in range(HIGHEST_CARD + 1)]


def heads_in(cards: Iterable[int]) -> int:
    """The bull heads on some cards, such as a row."""
    total = 0
    for card in cards:
        total += _HEADS[card]
    return total


def cheapest_row(rows: Rows) -> int:
    """The row with the fewest heads, then the fewest cards, then the lowest index."""
    return min([(heads_in(row), len(row), index) for index, row in enumerate(rows)])[2]


def row_for(card: int, rows: Rows) -> int | None:
    """The row whose last card is the closest below `card`, or None if every row ends higher."""
    # Written out because a loop is slower, and nothing is called more often.
    closest, found = 0, None
    if (end := rows[0][-1]) < card:
        closest, found = end, 0
    if closest < (end := rows[1][-1]) < card:
        closest, found = end, 1
    if closest < (end := rows[2][-1]) < card:
        closest, found = end, 2
    if closest < rows[3][-1] < card:
        found = 3
    return found


def check_row_choice(rows: Rows, lowest: int, row_choice: int | None) -> None:
    """Raise RuleError unless a row is chosen exactly when the turn's lowest card fits none."""
    if row_for(lowest, rows) is not None:
        if row_choice is not None:
            raise RuleError(f"a row was chosen, but the lowest card, {lowest}, follows a row")
    elif row_choice is None:
        raise RuleError(f"the {lowest} is lower than every row, but no row was chosen")
    elif row_choice not in range(ROWS):
        raise RuleError(f"the chosen row's index must be 0 to 3, not {row_choice}")


def place(card: int, rows: list[list[int]], row_choice: int | None) -> tuple[int, Sequence[int]]:
    """Put a card on the rows. Returns the row that it went to and the cards that it took."""
    index = row_for(card, rows)
    if index is None:
        assert row_choice is not None
        index = row_choice
    elif len(rows[index]) < ROW_CAPACITY:
        rows[index].append(card)
        return index, ()
    taken, rows[index] = rows[index], [card]
    return index, taken


class Placement(NamedTuple):
    """One card going down."""

    seat: int
    card: int
    row: int
    taken: tuple[int, ...]
    rows_after: tuple[tuple[int, ...], ...]


def placements(
    rows: Rows, cards: Sequence[int], row_choice: int | None = None
) -> Iterator[Placement]:
    """One turn, card by card, lowest first. `cards` is by seat, and `rows` is left as it is."""
    check_row_choice(rows, min(cards), row_choice)
    board = [list(row) for row in rows]
    for card in sorted(cards):
        row, taken = place(card, board, row_choice)
        yield Placement(cards.index(card), card, row, tuple(taken), tuple(map(tuple, board)))
