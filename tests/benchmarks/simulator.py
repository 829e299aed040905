"""Rounds a second of `bullring.sim` and of the engine: random play, dealing included, in CPU time.

python -m tests.benchmarks.simulator
"""

import random
import statistics
import time

from bullring import Rules, cheapest_row, view_of
from bullring.engine import Game, Round, deal
from bullring.sim import Boards, rollouts, sample_hands

SEED = bytes(range(32))
RUNS = 7


def engine(view):
    rng = random.Random(0)
    for table in range(500):
        round = Round(view.rules, deal(view.rules, SEED, table))
        for _ in range(10):
            cards = [rng.choice(hand) for hand in round.hands]
            round.play(cards, None if round.chooser(cards) is None else cheapest_row(round.rows))
    return 500


def deal_for_each_round(view):
    for seed in range(10):
        hands = sample_hands(view, 4096, seed=seed)
        boards, heads = Boards.of([view.rows]).tile(4096), 0
        for turn in range(10):
            heads += boards.play(hands[:, turn])
    return 10 * 4096


def deal_for_all_cards(view):
    moves, deals, _ = rollouts(view, 10_000, seed=0).shape
    return moves * deals


def rate(play, view):
    began = time.process_time()
    return play(view) / (time.process_time() - began)


def main():
    print("| Players | Engine | Simulator, a deal for each round | `rollouts`, a deal for ten |")
    print("|---|---|---|---|")
    for players in 2, 4, 10:
        game = Game(Rules(players=players))
        game.start_round(deal(game.rules, SEED))
        view = view_of(game, 0)
        # They take turns, so that a busy moment slows all three alike.
        ways = engine, deal_for_each_round, deal_for_all_cards
        runs = [[rate(play, view) for play in ways] for _ in range(RUNS)]
        baseline, *rates = map(statistics.median, zip(*runs, strict=True))
        cells = [f"{found:,.0f} ({found / baseline:.0f} times)" for found in rates]
        print(f"| {players} | {baseline:,.0f} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
