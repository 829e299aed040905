"""Plays a recorded game again, to show the analysis only what one seat saw."""

from collections.abc import Iterator
from typing import NamedTuple

from bullring import View, view_of
from bullring.engine import ROWS, Game
from bullring.replay import GameRecord


class Decision(NamedTuple):
    view: View
    played: int
    """This is the card that was played, or the index of the row that was taken."""

    @property
    def options(self) -> list[int]:
        return list(range(ROWS) if self.view.revealed else self.view.hand)


def decisions(record: GameRecord, number: int, seat: int) -> Iterator[Decision]:
    """Yield the decisions of round `number` in which the seat had a choice and made it itself."""
    game = Game(record.game.rules)
    for _ in range(number):
        _play_next_round(game, record)
    recorded = record.game.rounds[number]
    round = game.start_round(recorded.deal)
    for turn, (cards, row_choice) in enumerate(recorded.turns):
        if len(round.hands[seat]) > 1 and _was_made_by_bot(record, seat, (number, turn, False)):
            yield Decision(view_of(game, seat), cards[seat])
        if round.chooser(cards) == seat and _was_made_by_bot(record, seat, (number, turn, True)):
            assert row_choice is not None
            yield Decision(view_of(game, seat, revealed=cards), row_choice)
        round.play(cards, row_choice)


def views_at_round_ends(record: GameRecord, rounds: range, seat: int) -> Iterator[View]:
    """Yield the seat's view at the end of each of these rounds."""
    game = Game(record.game.rules)
    for number in range(rounds.stop):
        _play_next_round(game, record)
        if number in rounds:
            yield view_of(game, seat)


def _play_next_round(game: Game, record: GameRecord) -> None:
    recorded = record.game.rounds[len(game.rounds)]
    round = game.start_round(recorded.deal)
    for moves in recorded.turns:
        round.play(*moves)


def _was_made_by_bot(record: GameRecord, seat: int, move: tuple[int, int, bool]) -> bool:
    """Say whether the bot made this move, and not the referee in its place."""
    for fault in record.faults:
        faulted_move = fault.round, fault.turn, fault.at_row_choice
        if fault.seat == seat and (faulted_move == move or (fault.forfeit and faulted_move < move)):
            return False
    return True
