"""What a limit of 200 ms gains minotaur over the default, at two of it and two matadors.

python -m tests.benchmarks.minotaur_time [--games N] [--seed S]

Whole games would need hours of CPU to show so small a gain. So the games are played at the default
limit, and minotaur is also asked for each card with 200 ms. Where its answers differ, the round is
played on from both, by the same bots with the same real hands. The gains add up to one for a round.
"""

import argparse
import copy
import hashlib
import multiprocessing
import os
import secrets
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from bullring import Rules, view_of
from bullring._moment import Moment
from bullring.engine import HAND_SIZE, Game, deal
from bullring_referee.house.matador.bot import Matador
from bullring_referee.house.minotaur.bot import Minotaur
from tests.benchmarks.house_games import margin

LINE_UP = Minotaur, Matador, Minotaur, Matador
MINOTAURS = 0, 2
SHORT, LONG = 0.85 * 0.02, 0.85 * 0.2
"""What the two limits leave to a bot."""


class Table:
    """A game and its bots, whose clocks stand still. A copy of it goes its own way."""

    def __init__(self, seed):
        self.seed, self.game = seed, Game(Rules())
        self.bots = [bot_class.__new__(bot_class) for bot_class in LINE_UP]
        for seat, bot in enumerate(self.bots):
            bot.rules, bot.seat = self.game.rules, seat
            bot.load()
            bot._moment = Moment((), float, SHORT)
            bot.__init__()

    @property
    def round(self):
        return self.game.rounds[-1]

    def ready(self, seat, seconds=SHORT):
        bot = self.bots[seat]
        key = self.seed, seat, len(self.game.rounds), len(self.round.turns)
        bot._moment, bot.seconds = Moment(key, float, seconds), seconds
        return bot

    def card(self, seat, seconds=SHORT):
        return self.ready(seat, seconds).choose_card(view_of(self.game, seat))

    def cards(self):
        return [self.card(seat) for seat in range(len(self.bots))]

    def play(self, cards):
        seat, row = self.round.chooser(cards), None
        if seat is not None:
            row = self.ready(seat).choose_row(view_of(self.game, seat, revealed=cards))
        self.round.play(cards, row)

    def behind(self, seat):
        """Return the seat's heads in this round less an average rival's.

        The network estimates the turns that are still to come.
        """
        view, bot = view_of(self.game, seat), self.ready(seat)
        heads = view.heads[seat] - np.delete(view.heads, seat).mean()
        if view.hand:
            heads += bot.search(view, bot.work()).first_impression().cost.min()
        return heads


def play_on(table, seat, cards):
    """Finish the round. Return how far the seat is behind after two turns, and at the end."""
    table.play(cards)
    table.play(table.cards())
    early = table.behind(seat)
    while not table.round.is_over:
        table.play(table.cards())
    return np.array([early, table.behind(seat)])


def play_round(table):
    """Return a seat's gain by both measures, how many cards differed, and each card's seconds."""
    others, behind, seconds = [], {}, []
    for turn in range(HAND_SIZE):
        cards = table.cards()
        for seat in MINOTAURS if turn < HAND_SIZE - 1 else ():
            start = time.process_time()
            card = table.card(seat, LONG)
            seconds.append(time.process_time() - start)
            if card != cards[seat]:
                instead = [*cards[:seat], card, *cards[seat + 1 :]]
                others.append((turn, seat, play_on(copy.deepcopy(table), seat, instead)))
        table.play(cards)
        behind |= {(turn, seat): table.behind(seat) for seat in MINOTAURS}
    gains = np.zeros(2)
    for turn, seat, other in others:
        gains += np.array([behind[turn + 1, seat], behind[HAND_SIZE - 1, seat]]) - other
    return gains / len(MINOTAURS), len(others), seconds


def play_game(seed):
    table, rounds = Table(seed), []
    while not table.game.is_over:
        table.game.start_round(deal(table.game.rules, seed, 0, len(table.game.rounds)))
        rounds.append(play_round(table))
        for seat in range(len(LINE_UP)):
            table.ready(seat).round_ended(view_of(table.game, seat))
    return rounds


def report(rounds):
    gains, differed, seconds = zip(*rounds, strict=True)
    early, final = (f"{each.mean():.2f} ± {margin(each):.2f}" for each in np.transpose(gains))
    milliseconds = 1000 * np.concatenate(seconds)
    print(
        f"{len(rounds)} rounds; {sum(differed)} of {len(milliseconds)} cards differed. "
        f"Heads a round gained: {final} played out, {early} by two turns and the network. "
        f"CPU a card: {milliseconds.mean():.0f} ms, {np.percentile(milliseconds, 99):.0f} at p99.",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--seed", default=secrets.token_hex(8), help="by default, a fresh one")
    options = parser.parse_args()
    print(f"Seed {options.seed}. Intervals are 95%.")
    seeds = [
        hashlib.sha256(f"{options.seed} {game}".encode()).digest() for game in range(options.games)
    ]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    rounds = []
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        for number, game in enumerate(pool.map(play_game, seeds), 1):
            rounds += game
            if number % 50 == 0 or number == options.games:
                report(rounds)


if __name__ == "__main__":
    main()
