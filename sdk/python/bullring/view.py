"""What one seat knows when it has to decide."""

from dataclasses import dataclass, field
from functools import cached_property

from bullring._wire import decode_turns
from bullring.engine import Rules, Turn, placements

Board = tuple[tuple[int, ...], ...]


@dataclass(kw_only=True)
class View:
    """All that one seat knows about one table. Everything is numbered from 0."""

    rules: Rules
    seat: int
    table: int
    round: int
    turn: int
    """How many turns of this round are finished."""
    hand: tuple[int, ...]
    """This seat's cards, ascending."""
    rows: Board
    """The four rows, each from its first card to its last."""
    heads: tuple[int, ...]
    """The heads that each seat has taken in this round."""
    totals: tuple[int, ...]
    """The heads that each seat has taken in this game, this round included."""
    starting_rows: tuple[int, ...]
    """The card that started each row in this round."""
    revealed: tuple[int, ...] = ()
    """At a row choice, this turn's cards by seat. None of them is on the rows yet."""
    # Kept as it was sent, because most bots never look at it.
    _played: bytes = field(default=b"", repr=False)
    _row_choices: bytes = field(default=b"", repr=False)

    @cached_property
    def history(self) -> tuple[Turn, ...]:
        """This round's finished turns: each one's `cards`, by seat, and `row_choice`."""
        return decode_turns(self._played, self._row_choices, self.rules.players)

    @cached_property
    def boards(self) -> tuple[Board, ...]:
        """The rows as they stood at the start of each turn. The last is `rows`."""
        boards: list[Board] = [tuple((card,) for card in self.starting_rows)]
        for turn in self.history:
            *_, last = placements(boards[-1], *turn)
            boards.append(last.rows_after)
        return tuple(boards)

    @cached_property
    def unseen(self) -> tuple[int, ...]:
        """The cards that are in other hands or were not dealt, ascending."""
        seen = {*self.hand, *self.starting_rows, *self._played, *self.revealed}
        return tuple([card for card in self.rules.cards if card not in seen])
