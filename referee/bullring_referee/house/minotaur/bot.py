"""The boss: it infers the hidden hands, and looks ahead with a self-taught network."""

import numpy as np

from bullring import Bot, View

from .beliefs import Beliefs
from .choices import CardChoice, Work, best_row
from .model import load_model
from .rivals import Rivals
from .search import Search

WORK = {
    0.004: Work(cards=0, positions=0),
    0.008: Work(cards=600, positions=0),
    0.016: Work(cards=2500, positions=0),
    0.04: Work(cards=4000, positions=30),
    0.08: Work(cards=6000, positions=84),
    0.16: Work(cards=8000, positions=192),
}
"""The search's work, by the seconds that a decision must have for it.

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
        return CardChoice(view, self.search(view, work), rng).best(
            work or Work(0, 0), self.time_left
        )

    def choose_row(self, view: View) -> int:
        return best_row(view, self.search(view, self.work()))

    def round_ended(self, view: View) -> None:
        if self.work() is not None:
            self.rivals.study(view)

    def work(self) -> Work | None:
        """Return how much to search, or None if there is not even time to think of the rivals."""
        # A small delay is made up at later tables, so it need not change any move.
        seconds = min(self.seconds, 2 * self.time_left())
        return max((work for needed, work in WORK.items() if needed <= seconds), default=None)

    def search(self, view: View, work: Work | None) -> Search:
        if work is None:
            return Search(load_model(), view, Beliefs.even(view))
        self.rivals.watch(view)
        return Search(load_model(), view, self.rivals.beliefs(view))
