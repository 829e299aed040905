"""Plays rounds at many tables, and makes lessons of them for every seat.

Once the rivals' cards are known, every card of a hand can be tried against them. So a position
teaches the price of all its cards, and their differences carry little luck.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bullring import Rules
from bullring.engine import HAND_SIZE, ROWS
from bullring.sim import Boards
from bullring_referee.house.minotaur import inference
from bullring_referee.house.minotaur.features import Features, describe_hand
from bullring_referee.house.minotaur.model import KINDS, Model, Prices, in_public, prices_from
from bullring_referee.house.minotaur.positions import SLOTS, Bytes, Positions, without
from bullring_referee.house.minotaur_training import sparring


class Lesson(NamedTuple):
    """One turn of many players."""

    in_private: Features
    found: Prices
    """What looking one turn ahead found for each card."""
    in_public: Features
    kinds: sparring.Kinds
    chosen: NDArray[np.intp]


class Tables:
    """A round in progress. A `player` axis has each table's seat 0, then seat 1, and so on."""

    def __init__(self, rules: Rules, kinds: sparring.Kinds, rng: np.random.Generator) -> None:
        self.players, self.count = kinds.shape
        self.kinds = kinds
        decks = rng.permuted(np.tile(np.array(rules.cards, np.uint8)[:, None], self.count), axis=0)
        self.boards = Boards.of(decks[:ROWS].T[:, :, None].tolist())
        dealt = decks[ROWS : ROWS + HAND_SIZE * self.players].reshape(HAND_SIZE, -1)
        self.hands = np.sort(dealt, axis=0)
        """`[card, player]`."""
        self.unplayed = np.zeros((self.count, SLOTS), np.float32)
        self.unplayed[np.arange(self.count), decks[ROWS:]] = 1
        self.shares = np.tile(inference.normalised(self.unplayed), (self.players, 1, 1))
        """`[seat, table, slot]`: what the whole table can tell of each hand."""
        seats = np.arange(self.players)
        self.rivals = (seats[1:, None] + seats) % self.players
        """`[rival, seat]`."""
        company = np.eye(len(KINDS), dtype=np.float32)[:, kinds[self.rivals]].mean(axis=1)
        self.company = company.reshape(len(KINDS), -1)

    def positions(self) -> Positions:
        """Return what each player knows and believes."""
        unseen = np.tile(self.unplayed, (self.players, 1))
        unseen[np.arange(len(unseen)), self.hands] = 0
        held = unseen
        if len(self.hands):
            shares = self.shares[self.rivals].reshape(self.players - 1, -1, SLOTS)
            held = inference.holdings(shares, unseen, len(self.hands)).sum(axis=0)
        boards = self.boards.tile(self.players)
        return Positions.of(self.players, boards, self.hands, unseen, held, self.company)

    def play(self, model: Model, cards: Bytes) -> NDArray[np.int16]:
        """Play `cards[player]`, and return the heads that are taken, as `[seat, table]`."""
        size, tables = len(self.hands), np.arange(self.count)
        by_seat = cards.reshape(self.players, -1)
        if size > 1:
            appeal = model.appeal(self.players, self.boards, self.unplayed, size)
            shares, _ = inference.after_playing(
                self.shares, appeal[self.kinds, tables], by_seat, size
            )
            self.unplayed[tables, by_seat] = 0
            self.shares = inference.normalised(shares * self.unplayed)
        self.hands = without(self.hands, cards)
        return self.boards.play(by_seat)


def play_round(model: Model, tables: Tables, rng: np.random.Generator) -> Iterator[Lesson]:
    kinds = tables.kinds.ravel()
    now = tables.positions()
    for size in range(HAND_SIZE, 0, -1):
        private = describe_hand(now)
        unplayed = np.tile(tables.unplayed, (tables.players, 1))
        public = in_public(tables.players, now.boards, now.hand, unplayed, size)
        costs = prices_from(model.values(private)).cost
        chosen = sparring.choose(kinds, now.boards, now.hand, costs, rng)
        cards = now.hand[chosen, np.arange(len(chosen))]
        tables.play(model, cards)
        later = tables.positions()
        rivals_cards = cards.reshape(tables.players, -1)[tables.rivals].reshape(-1, len(cards))
        yield Lesson(
            private, _try_each_card(model, now, rivals_cards, later), public, kinds, chosen
        )
        now = later


def _try_each_card(model: Model, now: Positions, rivals_cards: Bytes, later: Positions) -> Prices:
    """What a player learns from the rivals' cards does not depend on its own, so `later` serves."""
    size, own_cards = len(now.hand), now.hand.ravel()
    boards = now.boards.tile(size)
    taken = boards.play(np.vstack([own_cards, np.tile(rivals_cards, size)])).astype(np.float32)
    rest = model.price_hands(later.at_tables(boards, without(np.tile(now.hand, size), own_cards)))
    cost = taken[0] - taken[1:].mean(axis=0) + rest.cost
    return Prices(cost.reshape(size, -1), (taken[0] + rest.own_heads).reshape(size, -1))
