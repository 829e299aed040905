"""The rules of 6 nimmt!, as the referee applies them. Pure, and standard library only.

Seats, rows, rounds and turns are numbered from 0. Messages for people count them from 1.
"""

from bullring.engine.board import Placement, cheapest_row, heads, heads_in, placements, row_for
from bullring.engine.dealing import Deal, deal
from bullring.engine.game import Game, places
from bullring.engine.round import Round, Turn
from bullring.engine.rules import HAND_SIZE, ROW_CAPACITY, ROWS, Deck, RuleError, Rules

__all__ = [
    "HAND_SIZE",
    "ROWS",
    "ROW_CAPACITY",
    "Deal",
    "Deck",
    "Game",
    "Placement",
    "Round",
    "RuleError",
    "Rules",
    "Turn",
    "cheapest_row",
    "deal",
    "heads",
    "heads_in",
    "placements",
    "places",
    "row_for",
]
