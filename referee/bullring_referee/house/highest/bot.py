"""Plays its highest card, which is seldom below every row."""

from bullring import Bot, View


class Highest(Bot):
    def choose_card(self, view: View) -> int:
        return max(view.hand)
