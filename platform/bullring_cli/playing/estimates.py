"""Averages over games, with 95% intervals."""

import math
from dataclasses import dataclass


@dataclass
class Ratio:
    """Total over total, such as heads over rounds. Games are the independent units."""

    games: int = 0
    _top: float = 0.0
    _bottom: float = 0.0
    _top_squared: float = 0.0
    _bottom_squared: float = 0.0
    _product: float = 0.0

    def add(self, top: float, bottom: float = 1.0) -> None:
        self.games += 1
        self._top += top
        self._bottom += bottom
        self._top_squared += top * top
        self._bottom_squared += bottom * bottom
        self._product += top * bottom

    @property
    def value(self) -> float:
        return self._top / self._bottom

    @property
    def standard_error(self) -> float:
        """By the delta method. It needs two games."""
        value = self.value
        squares = self._top_squared - 2 * value * self._product + value**2 * self._bottom_squared
        return math.sqrt(max(0.0, squares) * self.games / (self.games - 1)) / self._bottom

    @property
    def margin(self) -> float | None:
        """Half the width of the interval, or None after a single game."""
        from scipy.special import stdtrit  # Slow to import, and pool processes never need it.

        if self.games < 2:
            return None
        return float(stdtrit(self.games - 1, 0.975)) * self.standard_error


def share_interval(share: float, games: int) -> tuple[float, float]:
    """Wilson's interval, which stays honest for a bot that has never won."""
    z = 1.96
    centre = share + z * z / (2 * games)
    spread = z * math.sqrt(max(0.0, share * (1 - share)) / games + z * z / (4 * games**2))
    scale = 1 + z * z / games
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)
