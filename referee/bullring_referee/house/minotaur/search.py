"""Looks one turn ahead, and lets the network judge the position after it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bullring import View
from bullring.sim import Boards

from .beliefs import Beliefs
from .guesses import guess_cards
from .model import Model, Prices
from .positions import Bytes, Floats, without
from .rivals import Rivals
from .second_turn import corrections


class Outlook(NamedTuple):
    """What each option leads to, in each deal."""

    cards: Bytes
    """`[seat, option, deal]`: the cards of this turn."""
    taken: Floats
    """`[seat, option, deal]`: the heads that are taken in this turn."""
    own_later: Floats
    """`[option, deal]`: the heads that this seat is expected to take in the rest of the round."""
    rivals_later: Floats
    """`[option, deal]`: the same for an average rival."""


def look_ahead(
    model: Model,
    rivals: Rivals,
    view: View,
    options: Sequence[int],
    deals: int,
    rng: np.random.Generator,
) -> Outlook:
    """Try each of these cards, or at a row choice these rows. All meet the same rivals' cards.

    At a row choice those are known, so there is one deal.
    """
    return Search(model, view, rivals.beliefs(view)).look_ahead(options, deals, rng)


class Search:
    """One decision."""

    def __init__(self, model: Model, view: View, beliefs: Beliefs) -> None:
        self._model, self._view, self._beliefs = model, view, beliefs
        self._boards = Boards.of([view.rows])
        self._hand = np.array(view.hand, np.uint8)[:, None]

    def first_impression(self) -> Prices:
        """Return the network's own prices for the hand, as `[card]`."""
        prices = self._model.price_cards(self._beliefs.positions(self._boards, self._hand))
        return Prices(prices.cost[:, 0], prices.own_heads[:, 0])

    def look_ahead(self, options: Sequence[int], deals: int, rng: np.random.Generator) -> Outlook:
        view = self._view
        if view.revealed:
            theirs = np.delete(np.array(view.revealed, np.uint8), view.seat)[:, None]
        else:
            theirs = guess_cards(self._beliefs.next_card[:, 0], deals, rng)
        cards, boards, taken = self._play(options, theirs)
        hand = self._hand.repeat(cards.shape[1], axis=1)
        if not view.revealed:
            hand = without(hand, cards[view.seat])
        later = self._model.price_hands(self._beliefs.positions_after(boards, hand, theirs))
        shape = view.rules.players, len(options), -1
        own_later, cost = later.own_heads.reshape(shape[1:]), later.cost.reshape(shape[1:])
        return Outlook(cards.reshape(shape), taken.reshape(shape), own_later, own_later - cost)

    def heads_now(self, cards: Sequence[int], deals: int, rng: np.random.Generator) -> Floats:
        """Return only an outlook's `taken`. Without the network, deals cost far less."""
        _, _, taken = self._play(cards, guess_cards(self._beliefs.next_card[:, 0], deals, rng))
        return taken.reshape(-1, len(cards), deals)

    def second_turn(self, cards: Sequence[int], deals: int, rng: np.random.Generator) -> Floats:
        """Return what a second turn of looking ahead adds to each card's cost."""
        return corrections(self._model, self._view, self._beliefs, cards, deals, rng)

    def _play(self, options: Sequence[int], theirs: Bytes) -> tuple[Bytes, Boards, Floats]:
        view = self._view
        moves = np.array(options, np.uint8).repeat(theirs.shape[1])
        own = np.full_like(moves, view.revealed[view.seat]) if view.revealed else moves
        theirs = np.tile(theirs, len(options))
        cards = np.vstack([theirs[: view.seat], own, theirs[view.seat :]])
        boards = self._boards.tile(len(moves))
        taken = boards.play(cards, moves if view.revealed else None)
        return cards, boards, taken.astype(np.float32)
