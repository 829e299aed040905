"""Plays the card that looks cheapest on the rows as they are, with no thought for later turns."""

from bullring import Bot, View, heads_in, row_for


class Greedy(Bot):
    def choose_card(self, view: View) -> int:
        return min(view.hand, key=lambda card: danger(card, view))


def danger(card: int, view: View) -> tuple[int, int, int]:
    """The heads that a card takes if nobody interferes; then how easily somebody could."""
    index = row_for(card, view.rows)
    if index is None:
        return min(map(heads_in, view.rows)), 0, card
    row = view.rows[index]
    return heads_in(row) if len(row) == 5 else 0, len(row), card - row[-1]
