"""Thousands of rounds at once, in NumPy.

`rollouts` is all that most bots need. It is made of `sample_hands` and `Boards`, which are there
for searches and training loops of your own. In their arrays, the last axis is the table.
"""

from bullring.sim._boards import Boards
from bullring.sim._hands import sample_hands
from bullring.sim._rollouts import Policy, rollouts

__all__ = ["Boards", "Policy", "rollouts", "sample_hands"]
