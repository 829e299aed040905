"""Looks a second turn ahead, to find where the network misjudges the positions after the first."""

from collections.abc import Sequence

import numpy as np

from bullring import View
from bullring.sim import Boards

from . import inference
from .beliefs import Beliefs
from .guesses import guess_at_tables, guess_cards
from .model import Model
from .positions import SLOTS, Bytes, Floats, without

CARDS = 3
"""In each position, this many of the network's favourite cards are tried."""
DEALS = 12
PRICE_SHARE = 0.3
"""So few deals leave much to luck, so the network's own price keeps this share of the say."""


def corrections(
    model: Model,
    view: View,
    beliefs: Beliefs,
    cards: Sequence[int],
    deals: int,
    rng: np.random.Generator,
) -> Floats:
    """Return how much more each card costs than one turn of looking ahead would say."""
    theirs = guess_cards(beliefs.next_card[:, 0], deals, rng)
    own = np.array(cards, np.uint8).repeat(deals)
    boards = Boards.of([view.rows]).tile(len(own))
    boards.play(np.vstack([own, np.tile(theirs, len(cards))]))
    hand = without(np.array(view.hand, np.uint8)[:, None].repeat(len(own), axis=1), own)

    prices = model.price_cards(beliefs.positions_after(boards, hand, theirs)).cost
    favourites = prices.argsort(axis=0, kind="stable")[:CARDS]
    prices = np.take_along_axis(prices, favourites, axis=0)
    later = _beliefs_after(model, beliefs, boards, hand, theirs)
    guesses = guess_at_tables(later.next_card, DEALS, len(cards), rng)
    found = _try(model, later, boards, hand, np.take_along_axis(hand, favourites, axis=0), guesses)
    best = (found + PRICE_SHARE * (prices - found)).min(axis=0)
    by_card: Floats = (best - prices[0]).reshape(len(cards), deals).mean(axis=1)
    return by_card


def _beliefs_after(
    model: Model, beliefs: Beliefs, boards: Boards, hand: Bytes, theirs: Bytes
) -> Beliefs:
    """Return what the seat would believe at each table, having seen `theirs[rival, deal]`."""
    size, tables = hand.shape
    rivals, deals = theirs.shape
    unseen = beliefs.unseen_after(theirs)
    shares = inference.normalised(beliefs.held).repeat(deals, axis=1)
    appeal = beliefs.appeal.repeat(deals, axis=1)
    shares, _ = inference.after_playing(shares, appeal, theirs, size + 1)
    held = np.tile(inference.holdings(shares, unseen, size), (1, tables // deals, 1))
    unseen = np.tile(unseen, (tables // deals, 1))
    if size == 1:
        return Beliefs(unseen, held, held, np.zeros_like(held), beliefs.kinds)
    unplayed = unseen.copy()
    unplayed[np.arange(tables), hand] = 1
    appeal = np.tensordot(beliefs.kinds.T, model.appeal(rivals + 1, boards, unplayed, size), 1)
    shares = (held / size).reshape(-1, 1, SLOTS)
    next_card = inference.next_card(shares, appeal.reshape(-1, SLOTS), size).reshape(held.shape)
    return Beliefs(unseen, held, next_card, appeal, beliefs.kinds)


def _try(
    model: Model, beliefs: Beliefs, boards: Boards, hand: Bytes, cards: Bytes, guesses: Bytes
) -> Floats:
    """Return the mean cost of `cards[option, table]` against `guesses[rival, deal, table]`."""
    options, theirs = len(cards), guesses.reshape(len(guesses), -1)
    own = np.tile(cards, DEALS).ravel()
    boards = boards.tile(options * DEALS)
    taken = boards.play(np.vstack([own, np.tile(theirs, options)])).astype(np.float32)
    rest = without(np.tile(hand, options * DEALS), own)
    later = model.price_hands(beliefs.positions_after(boards, rest, theirs))
    costs = taken[0] - taken[1:].mean(axis=0) + later.cost
    mean: Floats = costs.reshape(options, DEALS, -1).mean(axis=1)
    return mean
