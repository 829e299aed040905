"""What a bot may use."""

from dataclasses import dataclass

MAX_TABLES = 256
MEGABYTE = 2**20

CALL_SECONDS = 0.01
"""Granted for each call, on top of the allowance for its views."""
REMOTE_CALL_SECONDS = 0.25
"""The same for a remote bot, whose calls cross a network."""
BANK_DECISIONS = 25
"""Each table adds this many decisions' allowance to the bank for overruns."""
SLEEP_SECONDS = 3.0
"""How long a bot may sleep in one match, beyond its calls' grants."""
BUILD_SECONDS = 180.0
BUILD_MEMORY_BYTES = 2048 * MEGABYTE


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits that a league can set."""

    decision_seconds: float = 0.02
    start_seconds: float = 10.0
    memory_mb: int = 512

    @property
    def memory_bytes(self) -> int:
        return self.memory_mb * MEGABYTE

    def bank_seconds(self, tables: int) -> float:
        return BANK_DECISIONS * self.decision_seconds * tables
