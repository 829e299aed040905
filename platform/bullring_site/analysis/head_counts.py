"""Counts the heads that each seat took: why, at which turn, and after whose card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import add

from bullring.engine import HAND_SIZE, Round, heads_in
from bullring.engine.board import place
from bullring.replay import GameRecord

CAUSES = "sixth_card", "too_low", "after_fault"
"""The last is for a turn in which the referee chose the bot's card or its row."""


@dataclass
class HeadCounts:
    """These are one seat's sums over some games with the same line-up.

    What the referee's moves cost it counts as `after_fault`, and in nothing else.
    """

    by_filler: list[int]
    """It took these heads with a sixth card, by the seat that had played the row's fifth."""
    rounds: int = 0
    by_cause: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CAUSES, 0))
    by_turn: list[int] = field(default_factory=lambda: [0] * HAND_SIZE)
    own_turns: list[int] = field(default_factory=lambda: [0] * HAND_SIZE)
    """The bot played each turn of a round this many times itself."""

    @property
    def own_rounds(self) -> float:
        """A round counts here for the share of its turns that the bot played itself."""
        return sum(self.own_turns) / HAND_SIZE

    def add(self, other: "HeadCounts") -> None:
        self.rounds += other.rounds
        self.by_cause = {cause: self.by_cause[cause] + other.by_cause[cause] for cause in CAUSES}
        self.by_filler = list(map(add, self.by_filler, other.by_filler))
        self.by_turn = list(map(add, self.by_turn, other.by_turn))
        self.own_turns = list(map(add, self.own_turns, other.own_turns))


def count_heads(record: GameRecord) -> list[HeadCounts]:
    """Return each seat's counts for one game."""
    players = record.game.rules.players
    seats = [HeadCounts([0] * players) for _ in range(players)]
    for number, round in enumerate(record.game.rounds):
        own_turns = [turns_played_by_bot(record, number, seat) for seat in range(players)]
        for counts, turns in zip(seats, own_turns, strict=True):
            counts.rounds += 1
            for turn in turns:
                counts.own_turns[turn] += 1
        _count_round(round, own_turns, seats)
    return seats


def turns_played_by_bot(record: GameRecord, round: int, seat: int) -> Sequence[int]:
    """Return the turns of a round in which the referee made no move for the seat."""
    turns: Sequence[int] = range(HAND_SIZE)
    for fault in record.faults:
        if fault.seat == seat and fault.forfeit:
            turns = [turn for turn in turns if (round, turn) < (fault.round, fault.turn)]
        elif fault.seat == seat and fault.round == round:
            turns = [turn for turn in turns if turn != fault.turn]
    return turns


def _count_round(
    round: Round, own_turns: Sequence[Sequence[int]], seats: Sequence[HeadCounts]
) -> None:
    chosen_by: dict[int, int] = {}
    for turn, seat, card, taken in _cards_going_down(round):
        is_own = turn in own_turns[seat]
        if is_own:
            chosen_by[card] = seat
        if not taken:
            continue
        counts, heads = seats[seat], heads_in(taken)
        if not is_own:
            counts.by_cause["after_fault"] += heads
            continue
        counts.by_turn[turn] += heads
        is_sixth = card > taken[-1]
        counts.by_cause["sixth_card" if is_sixth else "too_low"] += heads
        if is_sixth and taken[-1] in chosen_by:
            counts.by_filler[chosen_by[taken[-1]]] += heads


def _cards_going_down(round: Round) -> Iterator[tuple[int, int, int, Sequence[int]]]:
    """Yield each card's turn, its seat, the card itself, and the cards that it took."""
    rows = [[card] for card in round.deal.rows]
    for turn, (cards, row_choice) in enumerate(round.turns):
        for card in sorted(cards):
            yield turn, cards.index(card), card, place(card, rows, row_choice)[1]
