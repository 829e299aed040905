"""The house bots. Each folder here is an ordinary bot, written with the public SDK."""

from functools import cache
from pathlib import Path

from bullring_referee.bundles import Bundle, BundleError, read_path

NAMES = ("random", "highest", "greedy", "montecarlo", "matador", "minotaur")
ON_REQUEST = ("minotaur",)
"""These play only where somebody has named them. They never fill a spare seat."""

_USUAL_DECISION_SECONDS = 0.002
# minotaur's time is a fixed part, and a share of the limit as far as its work grows with that.
_MINOTAUR_FIXED_SECONDS = 0.005
_MINOTAUR_SHARE = 0.15
_MINOTAUR_LONGEST_LIMIT = 0.2


def expected_decision_seconds(name: str, limit: float) -> float:
    """Return about how long the bot takes for a decision, in a league that allows `limit`."""
    if name == "minotaur":
        return _MINOTAUR_FIXED_SECONDS + _MINOTAUR_SHARE * min(limit, _MINOTAUR_LONGEST_LIMIT)
    return _USUAL_DECISION_SECONDS


@cache
def house_bundle(name: str) -> Bundle:
    if name not in NAMES:
        raise BundleError(f"There is no house bot {name!r}, only {', '.join(NAMES)}.")
    return read_path(Path(__file__).parent / name)
