"""Chooses a move: which options are searched, for how long, and what is made of the results."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bullring import View
from bullring.engine import ROWS

from . import places
from .positions import Floats
from .search import Search

CANDIDATES = 5
MARGIN = 1.5
"""A card that the network prices this many heads above the best is not worth a search."""
PRICE_SHARE = 0.2
"""However long the search, the network's own price for a card keeps this share of the say."""
PRICE_DEALS = 10
"""In the rest, it counts as much as this many deals."""
CHEAP_DEALS = 4
"""This turn's heads hold most of the luck and need no network, so they get more deals."""
PLACE_SHARE = 0.7
"""Near the end, the place has this share of the say. Heads still decide where it is settled."""

POSITIONS_A_PASS = 48
SECOND_MARGIN = 0.5
"""A second turn seldom changes the gap between two cards by more heads than this."""
SECOND_DOUBT_DEALS = 6
"""With this many deals, half of what a second turn finds is luck."""


class Work(NamedTuple):
    cards: int
    """How many cards the network is shown in looking one turn ahead."""
    positions: int
    """From how many of the positions after it the search looks a second turn ahead."""


class CardChoice:
    """The cards that are still in the running, and what each is thought to cost."""

    def __init__(self, view: View, search: Search, rng: np.random.Generator) -> None:
        self._view, self._search, self._rng = view, search, rng
        prices = search.first_impression().cost
        likely = prices.argsort(kind="stable")[:CANDIDATES]
        likely = likely[prices[likely] < prices.min() + MARGIN]
        self._cards, self._costs = np.array(view.hand)[likely], prices[likely]

    def best(self, work: Work, time_left: Callable[[], float]) -> int:
        if work.cards and len(self._cards) > 1:
            self._look_one_turn(work.cards)
            self._look_two_turns(work.positions, time_left)
        return int(self._cards[self._costs.argmin()])

    def _look_one_turn(self, network_cards: int) -> None:
        view, cards = self._view, self._cards.tolist()
        # Setting a deal up costs about as much as showing the network two cards.
        deals = network_cards // (len(cards) * (len(view.hand) - 1) + 2)
        outlook = self._search.look_ahead(cards, deals, self._rng)
        more = self._search.heads_now(cards, CHEAP_DEALS * deals, self._rng)
        by_heads, with_place = _costs(
            view,
            np.concatenate([outlook.taken, more], axis=2),
            outlook.own_later.mean(axis=1, keepdims=True),
            outlook.rivals_later.mean(axis=1, keepdims=True),
        )
        say = PRICE_SHARE + (1 - PRICE_SHARE) * PRICE_DEALS / (PRICE_DEALS + deals)
        self._costs = with_place + say * (self._costs - by_heads)

    def _look_two_turns(self, positions: int, time_left: Callable[[], float]) -> None:
        """Go on in passes, with ever fewer cards, until one is clearly best or the work is done."""
        # A position costs more where there are more hands to think of.
        positions = positions * 12 // (8 + self._view.rules.players)
        first_costs, found, all_deals = self._costs, np.zeros_like(self._costs), 0
        while time_left():
            doubt = SECOND_DOUBT_DEALS / (SECOND_DOUBT_DEALS + all_deals)
            close = self._costs < self._costs.min() + SECOND_MARGIN * doubt**0.5
            deals = min(positions, POSITIONS_A_PASS) // int(close.sum())
            if close.sum() == 1 or deals < 3:
                return
            self._cards, first_costs, found = self._cards[close], first_costs[close], found[close]
            found += deals * self._search.second_turn(self._cards.tolist(), deals, self._rng)
            all_deals += deals
            positions -= deals * len(self._cards)
            self._costs = first_costs + found / (SECOND_DOUBT_DEALS + all_deals)


def best_row(view: View, search: Search) -> int:
    """Every card of the turn is known, so each row is tried once, with no guessing."""
    outlook = search.look_ahead(range(ROWS), 1, np.random.default_rng(0))
    _, with_place = _costs(view, outlook.taken, outlook.own_later, outlook.rivals_later)
    return int(with_place.argmin())


def _costs(
    view: View, taken: Floats, own_later: Floats, rivals_later: Floats
) -> tuple[Floats, Floats]:
    """Return each option's mean cost in heads alone, and with the place that is at stake."""
    rivals_now = np.delete(taken, view.seat, axis=0).mean(axis=0)
    by_heads = (taken[view.seat] + own_later - rivals_now - rivals_later).mean(axis=1)
    if not places.is_ending(view):
        return by_heads, by_heads
    by_place = places.place_cost(view, taken, own_later, rivals_later).mean(axis=1)
    return by_heads, by_heads + PLACE_SHARE * (by_place - by_heads)
