"""A round: one deal, played out in ten turns."""

from collections.abc import Sequence
from typing import NamedTuple

from bullring.engine.board import cheapest_row, check_row_choice, heads_in, place, row_for
from bullring.engine.dealing import Deal, check_deal
from bullring.engine.rules import HAND_SIZE, RuleError, Rules


class Turn(NamedTuple):
    """Each seat's card, and the row that the lowest card took if it was below every row."""

    cards: tuple[int, ...]
    row_choice: int | None


class Round:
    """The state of a round. Read its attributes freely; change it only through `play`."""

    __slots__ = ("deal", "hands", "heads", "rows", "rules", "turns")

    def __init__(self, rules: Rules, deal: Deal) -> None:
        check_deal(rules, deal)
        self.rules = rules
        self.deal = deal
        self.rows = [[card] for card in deal.rows]
        self.hands = [sorted(hand) for hand in deal.hands]
        self.heads = [0] * rules.players
        self.turns: list[Turn] = []

    @property
    def is_over(self) -> bool:
        return len(self.turns) == HAND_SIZE

    def chooser(self, cards: Sequence[int]) -> int | None:
        """The seat that must choose a row before these cards can be played, if any must."""
        lowest = min(cards)
        if self.rules.automatic_rows or row_for(lowest, self.rows) is not None:
            return None
        return cards.index(lowest)

    def play(self, cards: Sequence[int], row_choice: int | None = None) -> None:
        """Play a turn: one card for each seat, and the `chooser`'s row if there is a chooser.

        Raises RuleError, and changes nothing, if the turn is not legal.
        """
        self._check_cards(cards)
        if self.rules.automatic_rows:
            row_choice = self._automatic_row(cards, row_choice)
        rows, hands, lowest_first = self.rows, self.hands, sorted(cards)
        check_row_choice(rows, lowest_first[0], row_choice)

        for card in lowest_first:
            seat = cards.index(card)
            hands[seat].remove(card)
            _, taken = place(card, rows, row_choice)
            if taken:
                self.heads[seat] += heads_in(taken)
        self.turns.append(Turn(tuple(cards), row_choice))

    def _check_cards(self, cards: Sequence[int]) -> None:
        hands = self.hands
        if not hands[0]:
            raise RuleError("the round is over")
        if len(cards) != len(hands):
            raise RuleError(f"a turn needs {len(hands)} cards, one for each seat, not {len(cards)}")
        for seat, card in enumerate(cards):
            if card not in hands[seat]:
                raise RuleError(f"seat {seat + 1} played the {card}, which is not in its hand")

    def _automatic_row(self, cards: Sequence[int], claimed: int | None) -> int | None:
        if row_for(min(cards), self.rows) is not None:
            return claimed
        cheapest = cheapest_row(self.rows)
        if claimed not in (None, cheapest):
            raise RuleError(f"rows are automatic, so the row taken is the one at index {cheapest}")
        return cheapest
