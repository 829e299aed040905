"""Views to and from their messages. This is the only code that decides what a seat may see."""

from collections.abc import Sequence

from bullring._wire import encode_turns
from bullring.engine import Game, Rules
from bullring.v1 import player_pb2 as pb
from bullring.view import View


def encode_public(game: Game, table: int, revealed: Sequence[int] = ()) -> pb.View:
    """What every seat knows, built once a turn. A seat's view is this and its hand."""
    round = game.rounds[-1]
    played, row_choices = encode_turns(round.turns)
    return pb.View(
        table=table,
        round=len(game.rounds) - 1,
        turn=len(row_choices),
        rows=list(map(bytes, round.rows)),
        heads=round.heads,
        totals=game.totals,
        starting_rows=bytes(round.deal.rows),
        played=played,
        row_choices=row_choices,
        revealed=bytes(revealed),
        game_over=game.is_over,
    )


def encode_hand(game: Game, seat: int, revealed: Sequence[int] = ()) -> bytes:
    hand = game.rounds[-1].hands[seat]
    return bytes([card for card in hand if card != revealed[seat]] if revealed else hand)


def decode_view(message: pb.View, rules: Rules, seat: int) -> View:
    # Slicing copies a repeated field in one step; iterating over one is several times slower.
    a, b, c, d = message.rows[:]
    return View(
        rules=rules,
        seat=seat,
        table=message.table,
        round=message.round,
        turn=message.turn,
        hand=tuple(message.hand),
        rows=(tuple(a), tuple(b), tuple(c), tuple(d)),
        heads=tuple(message.heads[:]),
        totals=tuple(message.totals[:]),
        starting_rows=tuple(message.starting_rows),
        revealed=tuple(message.revealed),
        _played=message.played,
        _row_choices=message.row_choices,
    )


def view_of(game: Game, seat: int, *, table: int = 0, revealed: Sequence[int] = ()) -> View:
    """The view that the referee would send to a seat now. For a row choice, give the cards."""
    message = encode_public(game, table, revealed)
    message.hand = encode_hand(game, seat, revealed)
    return decode_view(message, game.rules, seat)
