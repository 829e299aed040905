"""Seats house bots and cheap strategies together, and plays many such tables on the real engine."""

import copy
import importlib
from functools import cache

import numpy as np

from bullring import view_of
from bullring._moment import USABLE_SHARE, Moment
from bullring._server.loading import overrides, prepare_bot
from bullring.engine import Deal, Game, cheapest_row, deal
from bullring.sim import Boards, sample_hands
from bullring_referee import house
from bullring_referee.limits import Limits
from tests.benchmarks import rankings_bots

STRATEGIES = tuple(rankings_bots.STRATEGIES)[:12]
BOTS = (*(f"house:{name}" for name in house.NAMES), *STRATEGIES)
SEARCHERS = "house:montecarlo", "house:matador", "house:minotaur"
"""These take milliseconds to decide, and the others microseconds."""

_SECONDS_A_DECISION = Limits().decision_seconds * USABLE_SHARE


class Table:
    """A game, with an instance of each house bot at it. `seed` gives those their randomness."""

    def __init__(self, names, rules, seed):
        self.names = names
        self.seed = seed
        self.game = Game(rules)
        self.house_bots = {
            seat: _new_house_bot(name, rules, seat)
            for seat, name in enumerate(names)
            if name not in STRATEGIES
        }

    @property
    def round(self):
        return self.game.rounds[-1]

    def fork(self, seed):
        """Return a copy that can go its own way. Call it between rounds."""
        other = copy.copy(self)
        other.seed = seed
        other.game = copy.copy(self.game)
        other.game.rounds = list(self.game.rounds)
        other.house_bots = copy.deepcopy(self.house_bots)
        return other

    def ask(self, seat, hook, revealed=()):
        bot, view = self.house_bots[seat], view_of(self.game, seat, revealed=revealed)
        bot._moment = _moment(self.seed, seat, view.round, view.turn, bool(revealed))
        return getattr(bot, hook)(view)

    def play_turn(self, cards):
        chooser = self.round.chooser(cards)
        if chooser is None:
            self.round.play(cards)
        elif chooser in self.house_bots:
            self.round.play(cards, int(self.ask(chooser, "choose_row", cards)))
        else:
            self.round.play(cards, cheapest_row(self.round.rows))

    def end_round(self):
        for seat, bot in self.house_bots.items():
            if overrides(type(bot), "round_ended"):
                self.ask(seat, "round_ended")


def play_games(tables, rng):
    deck_seed = rng.bytes(16)
    while playing := [each for each in enumerate(tables) if not each[1].game.is_over]:
        for number, table in playing:
            game = table.game
            game.start_round(deal(game.rules, deck_seed, number, len(game.rounds)))
        _finish_round([table for _, table in playing], rng)
        for _, table in playing:
            table.end_round()


def heads_after(table, view, options, deals, rng):
    """Make each of a decision's options, and let the table's own bots finish the round.

    The hidden cards are drawn evenly from those that the seat had not seen. Returns the heads that
    the seat takes in the round, as `[option, deal]`. The options share their deals and their luck.
    """
    start = _before_round(table, view.round)
    hands = sample_hands(view, deals, seed=rng).transpose(2, 0, 1).tolist()
    seed = int(rng.integers(2**62))
    heads = []
    for option in options:
        forks = [_redealt(start.fork((seed, n)), view, held) for n, held in enumerate(hands)]
        luck = np.random.default_rng(seed)
        _make_move(forks, view, option, luck)
        _finish_round(forks, luck)
        heads.append([fork.round.heads[view.seat] for fork in forks])
    return np.array(heads)


def _before_round(table, number):
    start = Table(table.names, table.game.rules, table.seed)
    for recorded in table.game.rounds[:number]:
        start.game.start_round(recorded.deal)
        for turn in recorded.turns:
            start.round.play(*turn)
        start.end_round()
    return start


def _redealt(table, view, held):
    """Bring a table to the view's position, with these cards still in each hand."""
    shown = [cards for cards, _ in view.history] + ([view.revealed] if view.revealed else [])
    hands = [(*hand, *(cards[seat] for cards in shown)) for seat, hand in enumerate(held)]
    table.game.start_round(Deal(view.starting_rows, tuple(hands)))
    for turn in view.history:
        table.round.play(*turn)
    return table


def _make_move(tables, view, option, rng):
    if view.revealed:
        for table in tables:
            table.round.play(view.revealed, option)
        return
    for table, cards in zip(tables, _choose_cards(tables, rng, view.seat), strict=True):
        cards[view.seat] = option
        table.play_turn(cards)


def _finish_round(tables, rng):
    while not tables[0].round.is_over:
        for table, cards in zip(tables, _choose_cards(tables, rng), strict=True):
            table.play_turn(cards)


def _choose_cards(tables, rng, skipped_seat=None):
    """Return each table's cards. The strategies choose together, and the house bots one by one."""
    hands = np.array([table.round.hands for table in tables], np.uint8).T
    if len(hands) == 1:
        return hands[0].T.tolist()
    numbers = np.array([_strategy_numbers(table.names) for table in tables]).T
    boards = Boards.of([table.round.rows for table in tables])
    weights = rankings_bots.weights_of(numbers)
    turns = rankings_bots.choose_cards(weights, hands, boards, rng).T.tolist()
    for table, cards in zip(tables, turns, strict=True):
        for seat in table.house_bots.keys() - {skipped_seat}:
            cards[seat] = int(table.ask(seat, "choose_card"))
    return turns


@cache
def _strategy_numbers(names):
    """A house bot's seat gets any strategy, whose card is then replaced."""
    return [STRATEGIES.index(name) if name in STRATEGIES else 0 for name in names]


def _new_house_bot(name, rules, seat):
    bot_class = _house_bot_class(name.removeprefix("house:"))
    bot = bot_class.__new__(bot_class)
    bot.rules, bot.seat = rules, seat
    bot._moment = _moment(name, seat)
    bot.__init__()
    return bot


def _moment(*key):
    """Give the default limit, on a stopped clock, so that a busy machine weakens no bot."""
    return Moment(key, lambda: 0, _SECONDS_A_DECISION)


@cache
def _house_bot_class(name):
    module = importlib.import_module(f"{house.__name__}.{name}.bot")
    return prepare_bot(module, name, house.house_bundle(name).manifest.parameters)
