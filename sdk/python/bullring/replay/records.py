"""What a replay holds."""

from dataclasses import dataclass, field
from enum import StrEnum

from bullring.engine import Game, Rules, places


class ReplayError(ValueError):
    """A replay is damaged or breaks the rules. The message names the place."""


class FaultKind(StrEnum):
    START_FAILED = "start_failed"
    CRASHED = "crashed"
    OUT_OF_TIME = "out_of_time"
    OUT_OF_MEMORY = "out_of_memory"
    ILLEGAL_MOVE = "illegal_move"
    EXCEPTION = "exception"

    def forfeits(self, *, lenient: bool) -> bool:
        """Whether this fault costs the game, and not just one move."""
        return not (lenient and self in (FaultKind.ILLEGAL_MOVE, FaultKind.EXCEPTION))


@dataclass(frozen=True, kw_only=True)
class Fault:
    """A move that the referee made for a bot. After a forfeit it makes all the later ones too."""

    seat: int
    kind: FaultKind
    round: int
    turn: int
    at_row_choice: bool
    forfeit: bool


@dataclass(frozen=True, kw_only=True)
class Header:
    """What all the games of a replay share."""

    rules: Rules
    bots: tuple[str, ...]
    lenient: bool = False
    seed: bytes = field(default=b"", repr=False)
    """Empty where the seed is kept secret."""


@dataclass(frozen=True)
class GameRecord:
    """One finished game."""

    table: int
    game: Game
    faults: tuple[Fault, ...] = ()

    @property
    def forfeited(self) -> frozenset[int]:
        """The seats that forfeited."""
        return frozenset(fault.seat for fault in self.faults if fault.forfeit)

    @property
    def places(self) -> list[int]:
        """Each seat's place, from 1. A seat that forfeited is last."""
        return places(self.game.totals, self.forfeited)
