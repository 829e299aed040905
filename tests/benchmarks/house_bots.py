"""How strong the house bots up to matador are, in games to 66 with the default limits.

python -m tests.benchmarks.house_bots [--games N] [--players N]... [--seed S]
"""

import argparse
import itertools
import secrets
import tempfile
from pathlib import Path

from bullring_referee.sandbox import Bubblewrap
from tests.benchmarks.house_games import Sample
from tests.support.bots import Arena

NAMES = "random", "highest", "greedy", "montecarlo", "matador"


def against_random(play, name, games):
    sample = play([name, *["random"] * 3], games)
    heads = sample.a_round(sample.heads(name))
    print(f"{name} against three random: {heads} heads a round", sample.details(), flush=True)


def boss_lead(play, players, games):
    sample = play([("montecarlo", "matador")[seat % 2] for seat in range(players)], games)
    lead = sample.lead("matador", "montecarlo")
    print(f"matador's lead over montecarlo, {players} seats: {lead}", sample.details(), flush=True)
    return sample


def cross_table(play, games, known):
    cells = {}
    for pair in itertools.combinations(NAMES, 2):
        sample = known.get(pair) or play(list(pair) * 2, games)
        for name, other in pair, pair[::-1]:
            cells[name, other] = sample.lead(name, other, "+")
    print("\nHeads a round by which the row's bot leads the column's, with two of each:\n")
    print(f"| | {' | '.join(NAMES)} |\n|{'---|' * (len(NAMES) + 1)}")
    for name in NAMES:
        print(f"| {name} | {' | '.join(cells.get((name, other), '') for other in NAMES)} |")
    print(flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--games", type=int, default=180, help="for matador's lead; the rest is in proportion"
    )
    parser.add_argument(
        "--players", type=int, action="append", default=[], help="another table size for the lead"
    )
    parser.add_argument("--seed", default=secrets.token_hex(8), help="by default, a fresh one")
    options = parser.parse_args()
    fewer = options.games // 6
    if fewer < 2:
        parser.error("--games must be at least 12")
    print(f"Seed {options.seed}. Intervals are 95%, and times are CPU a decision.")
    with tempfile.TemporaryDirectory() as folder:
        arena = Arena(Path(folder), Bubblewrap())

        def play(line_up, games):
            return Sample(arena, options.seed, [line_up], games)

        against_random(play, "montecarlo", 2 * options.games)
        bosses = boss_lead(play, 4, options.games)
        cross_table(play, fewer, {("montecarlo", "matador"): bosses})
        against_random(play, "matador", fewer)
        for players in options.players:
            boss_lead(play, players, fewer)


if __name__ == "__main__":
    main()
