"""Chooses a move: which options are searched, for how long, and what is made of the results."""

from collections.abc import Callable

import numpy as np

from bullring import View
from bullring.engine import ROWS

from . import places
from .positions import Floats
from .search import Search

CANDIDATES = 4
MARGIN = 1.0
"""A card that the network prices this many heads above the best is not worth a search."""
WORK_A_PASS = 3_000
WORK_A_DEAL = 2
"""Setting a deal up costs about as much as showing the network this many cards."""
CHEAP_DEALS = 5
"""This turn's heads hold most of the luck and need no network, so they get more deals."""
PRICE_SHARE = 0.2
"""However long the search, the network's own price for a card keeps this share of the say."""
PRICE_DEALS = 20
"""In the rest, it counts as much as this many deals."""
DOUBT = 4.0
"""After n deals, a card that trails by this many heads over the root of n is dropped."""
PLACE_SHARE = 0.7
"""Near the end, the place has this share of the say. Heads still decide where it is settled."""


def best_card(
    view: View, search: Search, work: int, rng: np.random.Generator, time_left: Callable[[], float]
) -> int:
    """Search the likely cards in passes, until one is clearly best or the work is done."""
    prices = search.first_impression().cost
    margin = MARGIN * (2 if places.is_ending(view) else 1)
    best = prices.argsort(kind="stable")[:CANDIDATES]
    best = best[prices[best] < prices.min() + margin]
    cards, prices = np.array(view.hand)[best], prices[best]
    costs, sums, all_deals = prices, np.zeros((2, len(cards))), 0
    while len(cards) > 1 and work > 0 and time_left():
        deals = min(work, WORK_A_PASS) // (len(cards) * (len(view.hand) - 1) + WORK_A_DEAL)
        outlook = search.look_ahead(cards.tolist(), deals, rng)
        taken = search.heads_now(cards.tolist(), CHEAP_DEALS * deals, rng)
        taken = np.concatenate([taken, outlook.taken], axis=2)
        own_later = outlook.own_later.mean(axis=1, keepdims=True)
        rivals_later = outlook.rivals_later.mean(axis=1, keepdims=True)
        sums += deals * _costs(view, taken, own_later, rivals_later)
        all_deals += deals
        work -= WORK_A_PASS
        by_heads, by_place = sums / all_deals
        say = PRICE_SHARE + (1 - PRICE_SHARE) * PRICE_DEALS / (PRICE_DEALS + all_deals)
        costs = say * (prices - by_heads) + _blend(by_heads, by_place)
        close = costs < costs.min() + DOUBT / all_deals**0.5
        cards, prices, costs, sums = cards[close], prices[close], costs[close], sums[:, close]
    return int(cards[costs.argmin()])


def best_row(view: View, search: Search) -> int:
    """Every card of the turn is known, so each row is tried once, with no guessing."""
    outlook = search.look_ahead(range(ROWS), 1, np.random.default_rng(0))
    costs = _costs(view, outlook.taken, outlook.own_later, outlook.rivals_later)
    return int(_blend(*costs).argmin())


def _costs(view: View, taken: Floats, own_later: Floats, rivals_later: Floats) -> Floats:
    """Return each option's mean cost in heads and, near the end of the game, in places."""
    rivals_now = np.delete(taken, view.seat, axis=0).mean(axis=0)
    by_heads = by_place = taken[view.seat] + own_later - rivals_now - rivals_later
    if places.is_ending(view):
        by_place = places.place_cost(view, taken, own_later, rivals_later)
    return np.array([by_heads.mean(axis=1), by_place.mean(axis=1)])


def _blend(by_heads: Floats, by_place: Floats) -> Floats:
    return by_heads + PLACE_SHARE * (by_place - by_heads)
