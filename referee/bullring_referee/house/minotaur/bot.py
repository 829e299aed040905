"""The boss: it infers the hidden hands, and looks a turn ahead with a self-taught network."""

import numpy as np

from bullring import Bot, View

from .choices import best_card, best_row
from .model import load_model
from .rivals import Rivals, even_beliefs
from .search import Search

WORK = {0.004: 0, 0.008: 1_000, 0.016: 3_000, 0.04: 9_000, 0.08: 21_000, 0.16: 45_000}
"""With at least these seconds for a decision, the search shows the network this many cards.

Each step is a little below what a limit of 5, 10, 20, 50, 100 or 200 ms leaves to a bot.
"""


class Minotaur(Bot):
    @classmethod
    def load(cls) -> None:
        load_model()

    def __init__(self) -> None:
        # Here the clock shows a whole decision's time. Later it also depends on the machine.
        self.seconds = self.time_left()
        self.rivals = Rivals(load_model(), self.rules, self.seat)

    def choose_card(self, view: View) -> int:
        if len(view.hand) == 1:
            return view.hand[0]
        work = self.work()
        rng = np.random.default_rng(self.rng.getrandbits(128))
        return best_card(view, self.search(view, work), work or 0, rng, self.time_left)

    def choose_row(self, view: View) -> int:
        return best_row(view, self.search(view, self.work()))

    def round_ended(self, view: View) -> None:
        if self.work() is not None:
            self.rivals.study(view)

    def work(self) -> int | None:
        """Return how much to search, or None if there is not even time to think of the rivals."""
        # A small delay is made up at later tables, so it need not change any move.
        seconds = min(self.seconds, 2 * self.time_left())
        return max((work for needed, work in WORK.items() if needed <= seconds), default=None)

    def search(self, view: View, work: int | None) -> Search:
        if work is None:
            return Search(load_model(), view, even_beliefs(view))
        self.rivals.watch(view)
        return Search(load_model(), view, self.rivals.beliefs(view))
