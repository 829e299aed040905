"""The randomness, time and notes of the decision that a bot is making."""

import random
import time
from collections.abc import Callable

# The rest of a grant pays for gRPC, and for a search that notices its deadline a little late.
USABLE_SHARE = 0.85
_UNTIMED_SECONDS = 0.02


class Moment:
    __slots__ = ("_clock", "_deadline", "_key", "_rng", "notes")

    def __init__(
        self, key: tuple[object, ...], clock: Callable[[], float], deadline: float
    ) -> None:
        self._key = key
        self._clock = clock
        self._deadline = deadline
        self._rng: random.Random | None = None
        self.notes: list[str] = []

    @staticmethod
    def untimed() -> "Moment":
        return _Untimed((random.random(),), time.monotonic, 0.0)

    def rng(self) -> random.Random:
        # Seeding costs as much as a whole decision, so only bots that ask for it pay.
        if self._rng is None:
            self._rng = random.Random(repr(self._key))
        return self._rng

    def time_left(self) -> float:
        return max(0.0, self._deadline - self._clock())


class _Untimed(Moment):
    """With no referee to say when a decision starts, each runs from its first look at the clock."""

    def time_left(self) -> float:
        if not self._deadline:
            self._deadline = self._clock() + _UNTIMED_SECONDS
        left = super().time_left()
        if not left:
            self._deadline = 0.0
        return left
