"""Write a bot for 6 nimmt!: extend `Bot`, and choose a card from the `View`."""

from bullring._views import view_of
from bullring.bot import Bot
from bullring.engine import Rules, cheapest_row, heads, heads_in, row_for
from bullring.view import View

__all__ = ["Bot", "Rules", "View", "cheapest_row", "heads", "heads_in", "row_for", "view_of"]
