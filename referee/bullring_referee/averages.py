"""Estimates averages over games, with 95% intervals."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_MANY_DEGREES = 50


@dataclass
class RatioEstimate:
    """An estimate of one total over another, such as heads over rounds.

    Games are the independent units: call `add` once for each. Only running sums are kept.
    """

    games: int = 0
    _numerators: float = 0.0
    _denominators: float = 0.0
    _numerator_squares: float = 0.0
    _denominator_squares: float = 0.0
    _products: float = 0.0

    def add(self, numerator: float, denominator: float = 1.0) -> None:
        self.games += 1
        self._numerators += numerator
        self._denominators += denominator
        self._numerator_squares += numerator * numerator
        self._denominator_squares += denominator * denominator
        self._products += numerator * denominator

    @property
    def value(self) -> float:
        return self._numerators / self._denominators

    @property
    def standard_error(self) -> float:
        """The standard error is found by the delta method, and needs at least two games."""
        value = self.value
        squares = (
            self._numerator_squares
            - 2 * value * self._products
            + value**2 * self._denominator_squares
        )
        return math.sqrt(max(0.0, squares) * self.games / (self.games - 1)) / self._denominators

    @property
    def half_width(self) -> float | None:
        """The 95% interval reaches this far on each side of `value`. One game gives None."""
        if self.games < 2:
            return None
        return student_t(self.games - 1) * self.standard_error

    @property
    def interval(self) -> list[float] | None:
        reach = self.half_width
        return None if reach is None else [self.value - reach, self.value + reach]


def student_t(degrees: int) -> float:
    """Return the 97.5th percentile of Student's t, to about nine digits."""
    if degrees < _MANY_DEGREES:
        # Importing SciPy costs as much as playing a hundred games, so a long series does without.
        from scipy.special import stdtrit

        return float(stdtrit(degrees, 0.975))
    # Fisher's expansion about the normal distribution.
    z = NormalDist().inv_cdf(0.975)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / degrees**power for power, term in enumerate(terms))


def wilson_interval(share: float, games: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share, which stays honest for a bot that never won."""
    z = 1.96
    centre = share + z * z / (2 * games)
    spread = z * math.sqrt(max(0.0, share * (1 - share)) / games + z * z / (4 * games**2))
    scale = 1 + z * z / games
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)
