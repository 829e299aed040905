"""The choices that define a game."""

from dataclasses import dataclass
from enum import StrEnum

HIGHEST_CARD = 104
HAND_SIZE = 10
ROWS = 4
ROW_CAPACITY = 5
MIN_PLAYERS = 2
MAX_PLAYERS = 10
CLASSIC_TARGET = 66


class RuleError(ValueError):
    """Something that the rules do not allow. Whatever raised it has changed nothing."""


class Deck(StrEnum):
    CLASSIC = "classic"
    """Cards 1 to 104; those not dealt stay hidden."""
    TACTICS = "tactics"
    """Cards 1 to 10n+4 for n players, so that every card is in play."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A game ends at a `target` of heads or after a number of `rounds`; with neither, at 66."""

    players: int = 4
    target: int | None = None
    rounds: int | None = None
    deck: Deck = Deck.CLASSIC
    automatic_rows: bool = False
    """Whether a card lower than every row takes the cheapest one, with no choice offered."""

    def __post_init__(self) -> None:
        if not MIN_PLAYERS <= self.players <= MAX_PLAYERS:
            raise RuleError(f"a game has 2 to 10 players, not {self.players}")
        if self.target is not None and self.rounds is not None:
            raise RuleError("a game ends at a target or after a number of rounds, not both")
        for name, value in ("target", self.target), ("number of rounds", self.rounds):
            if value is not None and value < 1:
                raise RuleError(f"the {name} must be at least 1, not {value}")
        if self.deck not in list(Deck):
            raise RuleError(f"the deck is 'classic' or 'tactics', not {self.deck!r}")
        object.__setattr__(self, "deck", Deck(self.deck))
        if self.target is None and self.rounds is None:
            object.__setattr__(self, "target", CLASSIC_TARGET)

    @property
    def cards(self) -> range:
        """Every card in the deck, ascending."""
        highest = HAND_SIZE * self.players + ROWS if self.deck is Deck.TACTICS else HIGHEST_CARD
        return range(1, highest + 1)
