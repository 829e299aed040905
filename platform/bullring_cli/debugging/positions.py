"""Finds a decision in a replay, and the calls that led up to it."""

from collections.abc import Iterator
from dataclasses import dataclass

from bullring._views import encode_hand, encode_public
from bullring.engine import Game
from bullring.replay import GameRecord, ReplayReader
from bullring.v1 import player_pb2 as pb
from bullring_cli.errors import CommandError
from bullring_cli.words import counted


@dataclass(frozen=True)
class Wanted:
    """As people count, from 1. With no game, round or turn, it is the first fault."""

    seat: int | None
    game: int | None
    round: int | None
    turn: int | None
    row: bool


@dataclass(frozen=True)
class Call:
    method: str
    view: pb.View
    move: int | None
    """What the replay holds for it."""


@dataclass(frozen=True)
class Position:
    seat: int
    calls: list[Call]
    """All that the seat was sent in this game. The last is the decision itself."""


def find_position(replay: ReplayReader, wanted: Wanted, bot_name: str) -> Position:
    seat = _seat(replay, wanted.seat, bot_name)
    if wanted.game is wanted.round is wanted.turn is None:
        record, *place = _first_fault(replay, seat)
    else:
        record = _game(replay, wanted.game or 1)
        place = [(wanted.round or 1) - 1, (wanted.turn or 1) - 1, wanted.row]
    round, turn, at_row_choice = place
    if round >= len(record.game.rounds):
        raise CommandError(f"that game has only {counted(len(record.game.rounds), 'round')}")
    goal = "ChooseRows" if at_row_choice else "ChooseCards", round, turn
    calls = []
    for call in _calls(record, seat):
        calls.append(call)
        if (call.method, call.view.round, call.view.turn) == goal:
            return Position(seat, calls)
    raise CommandError(f"seat {seat + 1} chose no row in that turn")


def _seat(replay: ReplayReader, number: int | None, bot_name: str) -> int:
    names = replay.header.bots
    if number is None and bot_name in names:
        return names.index(bot_name)
    if number is None or number > len(names):
        listing = ", ".join(f"{seat} for {name}" for seat, name in enumerate(names, start=1))
        raise CommandError(f"choose with --seat: {listing}")
    return number - 1


def _first_fault(replay: ReplayReader, seat: int) -> tuple[GameRecord, int, int, bool]:
    for record in replay:
        for fault in record.faults:
            if fault.seat == seat:
                return record, fault.round, fault.turn, fault.at_row_choice
    raise CommandError(f"seat {seat + 1} has no fault here. Choose with --game, --round and --turn")


def _game(replay: ReplayReader, number: int) -> GameRecord:
    try:
        return replay.game(number - 1)
    except IndexError as error:
        raise CommandError(str(error)) from None


def _calls(record: GameRecord, seat: int) -> Iterator[Call]:
    game = Game(record.game.rules)

    def view(revealed: tuple[int, ...] = ()) -> pb.View:
        message = encode_public(game, record.table, revealed)
        message.hand = encode_hand(game, seat, revealed)
        return message

    for played in record.game.rounds:
        round = game.start_round(played.deal)
        for cards, row_choice in played.turns:
            yield Call("ChooseCards", view(), cards[seat])
            if round.chooser(cards) == seat:
                yield Call("ChooseRows", view(cards), row_choice)
            round.play(cards, row_choice)
        yield Call("EndRounds", view(), None)
