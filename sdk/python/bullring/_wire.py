"""Engine values to and from their protobuf encodings."""

from collections.abc import Iterable

from bullring.engine import Deck, RuleError, Rules, Turn
from bullring.v1 import player_pb2 as pb

NO_ROW_CHOICE = 255

_DECKS = {Deck.CLASSIC: pb.DECK_CLASSIC, Deck.TACTICS: pb.DECK_TACTICS}
_ROW_CHOICES = {False: pb.ROW_CHOICE_PLAYER, True: pb.ROW_CHOICE_AUTOMATIC}


def encode_rules(rules: Rules) -> pb.Rules:
    return pb.Rules(
        players=rules.players,
        deck=_DECKS[rules.deck],
        row_choice=_ROW_CHOICES[rules.automatic_rows],
        target=rules.target,
        rounds=rules.rounds,
    )


def decode_rules(message: pb.Rules) -> Rules:
    """Raises RuleError for rules that this release does not know."""
    decks = {code: deck for deck, code in _DECKS.items()}
    ending = message.WhichOneof("ending")
    if message.extensions:
        raise RuleError(f"unknown rule extensions: {list(message.extensions)}")
    if message.deck not in decks:
        raise RuleError(f"unknown deck: {message.deck}")
    if message.row_choice not in _ROW_CHOICES.values():
        raise RuleError(f"unknown way to choose rows: {message.row_choice}")
    if ending is None:
        raise RuleError("unknown ending")
    return Rules(
        players=message.players,
        deck=decks[message.deck],
        automatic_rows=message.row_choice == pb.ROW_CHOICE_AUTOMATIC,
        target=message.target if ending == "target" else None,
        rounds=message.rounds if ending == "rounds" else None,
    )


def encode_turns(turns: Iterable[Turn]) -> tuple[bytes, bytes]:
    """The `played` and `row_choices` fields."""
    played, row_choices = bytearray(), bytearray()
    for cards, row_choice in turns:
        played.extend(cards)
        row_choices.append(NO_ROW_CHOICE if row_choice is None else row_choice)
    return bytes(played), bytes(row_choices)


def decode_turns(played: bytes, row_choices: bytes, players: int) -> tuple[Turn, ...]:
    return tuple(
        Turn(
            tuple(played[turn * players : (turn + 1) * players]),
            None if choice == NO_ROW_CHOICE else choice,
        )
        for turn, choice in enumerate(row_choices)
    )
