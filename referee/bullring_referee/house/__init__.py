"""The house bots. Each folder here is an ordinary bot, written with the public SDK."""

from functools import cache
from pathlib import Path

from bullring_referee.bundles import Bundle, BundleError, read_path

NAMES = ("random", "highest", "greedy", "montecarlo", "matador")


@cache
def house_bundle(name: str) -> Bundle:
    if name not in NAMES:
        raise BundleError(f"There is no house bot {name!r}, only {', '.join(NAMES)}.")
    return read_path(Path(__file__).parent / name)
