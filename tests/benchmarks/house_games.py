"""Games to 66 between house bots, through the referee, and what they show."""

import hashlib
from collections import Counter

import numpy as np
from scipy import stats

from bullring.engine import Rules
from bullring_referee.house import house_bundle
from bullring_referee.limits import MAX_TABLES, Limits
from bullring_referee.match import MatchSpec, play_match


class Sample:
    """So many games for each of some line-ups."""

    def __init__(self, arena, seed, line_ups, games, limits=None):
        self.records, self.seconds, self.decisions = [], Counter(), Counter()
        self.line_ups = np.repeat(line_ups, games, axis=0)
        for line_up in line_ups:
            bots = [arena.runnable_bot(house_bundle(name)) for name in line_up]
            for first in range(0, games, MAX_TABLES):
                spec = MatchSpec(
                    rules=Rules(players=len(line_up)),
                    tables=range(first, min(games, first + MAX_TABLES)),
                    limits=limits or Limits(),
                    seed=hashlib.sha256(f"{seed} {line_up}".encode()).digest(),
                )
                self._add(line_up, play_match(spec, bots))
        self.rounds = np.array([len(record.game.rounds) for record in self.records])
        self.totals = np.array([record.game.totals for record in self.records])

    def _add(self, line_up, outcome):
        if any(record.faults for record in outcome.games):
            raise SystemExit(f"A house bot faulted among {', '.join(line_up)}.")
        self.records += outcome.games
        for name, seat in zip(line_up, outcome.seats, strict=True):
            self.seconds[name] += seat.seconds
            self.decisions[name] += seat.decisions

    def totals_of(self, name):
        """Return `[game, seat]`, for the seats that this bot had."""
        return self.totals[self.line_ups == name].reshape(len(self.totals), -1)

    def heads(self, name):
        """In each game, the average total of the seats that this bot had."""
        return self.totals_of(name).mean(axis=1)

    def lead(self, name, other, sign=""):
        return self.a_round(self.heads(other) - self.heads(name), sign)

    def finishes_ahead(self, name, other):
        """Return how often a seat of one bot beat a seat of the other. A tie is half."""
        gaps = self.totals_of(other)[:, None] - self.totals_of(name)[:, :, None]
        shares = 50 * (1 + np.sign(gaps)).mean(axis=(1, 2))
        return f"{shares.mean():.1f} ± {margin(shares):.1f}%"

    def a_round(self, heads, sign=""):
        """With its 95% interval. Games are independent, which one game's rounds are not."""
        mean = heads.sum() / self.rounds.sum()
        return f"{mean:{sign}.2f} ± {margin(heads - mean * self.rounds) / self.rounds.mean():.2f}"

    def details(self):
        costs = [
            f"{name} {1000 * self.seconds[name] / count:.2f} ms"
            for name, count in self.decisions.items()
        ]
        return f"({len(self.rounds)} games, {self.rounds.sum()} rounds; {', '.join(costs)})"


def margin(values):
    """Return half the width of the 95% interval for their mean."""
    return stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
