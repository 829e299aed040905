"""minotaur's lead over matador, in games to 66 through the referee.

python -m tests.benchmarks.minotaur [--games N] [--decision-ms N] [--seed S] [TABLE]...
"""

import argparse
import itertools
import secrets
import tempfile
from pathlib import Path

from bullring_referee.limits import Limits
from bullring_referee.sandbox import Bubblewrap
from tests.benchmarks.house_games import Sample
from tests.support.bots import Arena

BOSSES = ["minotaur", "matador"]
OTHERS = "random", "highest", "greedy", "montecarlo"
TABLES = {
    "4": ([BOSSES * 2], 1),
    "mixed": ([[*BOSSES, *pair] for pair in itertools.combinations(OTHERS, 2)], 1 / 8),
    "2": ([BOSSES], 1 / 2),
    "6": ([BOSSES * 3], 1 / 2),
    "10": ([BOSSES * 5], 1 / 3),
}
"""For each kind of table, its line-ups, and the share of `--games` that each of them plays."""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(TABLES)}; by default, all")
    parser.add_argument("--games", type=int, default=600, help="at four seats")
    parser.add_argument("--decision-ms", type=int, default=20)
    parser.add_argument("--seed", default=secrets.token_hex(8), help="by default, a fresh one")
    options = parser.parse_args()
    if options.games < 16 or not TABLES.keys() >= {*options.tables}:
        parser.error(f"--games must be at least 16, and a table one of {', '.join(TABLES)}")
    print(f"Seed {options.seed}. Intervals are 95%, and times are CPU a decision.")
    limits = Limits(decision_seconds=options.decision_ms / 1000)
    with tempfile.TemporaryDirectory() as folder:
        arena = Arena(Path(folder), Bubblewrap())
        for table in options.tables or TABLES:
            line_ups, share = TABLES[table]
            sample = Sample(arena, options.seed, line_ups, round(options.games * share), limits)
            lead, ahead = sample.lead(*BOSSES), sample.finishes_ahead(*BOSSES)
            print(f"{table}: leads by {lead}, ahead in {ahead}", sample.details(), flush=True)


if __name__ == "__main__":
    main()
