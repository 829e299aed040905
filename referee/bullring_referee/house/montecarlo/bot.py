"""Tries each move on random deals, and makes the one that takes the fewest heads on average."""

from bullring import Bot, View
from bullring.sim import rollouts

DEALS = 1000
SECONDS = 0.01
"""Enough for that many deals. With less time, it plays fewer."""


class MonteCarlo(Bot):
    def choose_card(self, view: View) -> int:
        return view.hand[self.best_move(view)]

    def choose_row(self, view: View) -> int:
        return self.best_move(view)

    def best_move(self, view: View) -> int:
        deals = max(1, int(DEALS * min(1, self.time_left() / SECONDS)))
        heads = rollouts(view, deals, seed=self.rng)[:, :, view.seat]
        return int(heads.mean(axis=1).argmin())
