"""Plays any card. The origin of every rating."""

from bullring import Bot, View


class Random(Bot):
    def choose_card(self, view: View) -> int:
        return self.rng.choice(view.hand)
