"""The CPU that a decision costs in all processes: four sandboxed five-line bots at 256 tables.

python -m tests.benchmarks.refereeing
"""

import tempfile
import time
from pathlib import Path

from bullring.engine import Rules
from bullring_referee.house import house_bundle
from bullring_referee.sandbox import Bubblewrap
from tests.support.bots import Arena


def main():
    with tempfile.TemporaryDirectory() as folder:
        arena = Arena(Path(folder), Bubblewrap())
        runs = []
        for _ in range(5):
            began = time.process_time()
            outcome = arena.play(*[house_bundle("highest")] * 4, rules=Rules(), tables=256)
            referee = time.process_time() - began
            bots = sum(seat.seconds for seat in outcome.seats)
            decisions = sum(seat.decisions for seat in outcome.seats)
            runs.append([1e6 * seconds / decisions for seconds in (referee + bots, referee, bots)])
    print("{:.1f} µs a decision: {:.1f} in the referee, {:.1f} in the bot".format(*sorted(runs)[2]))


if __name__ == "__main__":
    main()
