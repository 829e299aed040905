"""The engine beside npm's take6-engine, and the size of a replay.

python -m tests.benchmarks.engine
"""

import random
import statistics
import subprocess
import time
from pathlib import Path

from bullring.engine import Game, Rules, deal
from bullring.replay import GameRecord, Header
from tests.support.playouts import SEED, random_game, replay_bytes

RULES = Rules(players=4)


def ours(games=1000):
    """Whole games to 66, with every move checked, as the other engine plays them."""
    chance, rounds, began = random.Random(0).random, 0, time.process_time()
    for table in range(games):
        game = Game(RULES)
        while not game.is_over:
            round = game.start_round(deal(RULES, SEED, table, len(game.rounds)))
            for left in range(10, 0, -1):
                cards = [hand[int(chance() * left)] for hand in round.hands]
                round.play(cards, None if round.chooser(cards) is None else int(chance() * 4))
        rounds += len(game.rounds)
    return rounds / (time.process_time() - began)


def theirs():
    return float(subprocess.check_output(["node", Path(__file__).with_name("take6.cjs")]))


def main():
    runs = [(ours(), theirs()) for _ in range(5)]
    mine, baseline = map(statistics.median, zip(*runs, strict=True))
    print(
        f"Rounds a second: {mine:,.0f}; take6-engine {baseline:,.0f}; {mine / baseline:.1f} times"
    )
    games = [GameRecord(table, random_game(RULES, table)) for table in range(256)]
    size = len(replay_bytes(Header(rules=RULES, bots=("",) * 4), games))
    rounds = statistics.fmean(len(record.game.rounds) for record in games)
    print(f"Replay: {size / 256:.0f} bytes a game of {rounds:.1f} rounds")


if __name__ == "__main__":
    main()
