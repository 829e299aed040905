"""Tries a decision's options: with the model of `house:minotaur`, or by playing on crudely."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bullring import View, sim
from bullring_referee.house.minotaur.model import load_model
from bullring_referee.house.minotaur.rivals import Rivals
from bullring_referee.house.minotaur.search import look_ahead

Heads = NDArray[np.float64]

_CRUDE_DEALS = 300
_CRUDE_POLICIES: tuple[sim.Policy, ...] = (
    lambda boards, hand: hand.max(axis=0),
    lambda boards, hand: hand.min(axis=0),
)


class Trial(NamedTuple):
    """Some options, each played on the same deals. All heads are `[option, deal]`."""

    cards: NDArray[np.uint8]
    """The turn's cards, as `[seat, option, deal]`."""
    now: Heads
    """The heads that the seat takes in this turn."""
    later: Heads
    """The heads that the model expects it to take in the turns after this one."""
    rival: Heads
    """The heads that an average rival takes, in this turn and after it."""

    @property
    def own(self) -> Heads:
        return self.now + self.later

    @property
    def costs(self) -> Heads:
        """A game is won by taking less than the others, so their heads count for the seat."""
        return self.own - self.rival

    def of(self, options: list[int]) -> "Trial":
        """Return the trial of only the options at these places."""
        heads = self.now[options], self.later[options], self.rival[options]
        return Trial(self.cards[:, options], *heads)


def try_options(
    rivals: Rivals, view: View, options: Sequence[int], deals: int, rng: np.random.Generator
) -> Trial:
    """Play one turn with each card or row, on deals that follow the beliefs about the `rivals`."""
    outlook = look_ahead(load_model(), rivals, view, options, deals, rng)
    taken = outlook.taken.astype(np.float64)
    rival_now = np.delete(taken, view.seat, axis=0).mean(axis=0)
    later = outlook.own_later.astype(np.float64)
    return Trial(outlook.cards, taken[view.seat], later, rival_now + outlook.rivals_later)


def saving_in_crude_play(view: View, played: int, best: int, rng: np.random.Generator) -> float:
    """Return the heads that one option saves over another, without the model. Both are indexes.

    The rivals play at random. The seat plays on from its highest card down, or from its lowest up,
    whichever saves less. Advice that only an expert could follow up saves little here.
    """
    savings = []
    for policy in _CRUDE_POLICIES:
        heads = sim.rollouts(view, _CRUDE_DEALS, seed=rng, policy=policy)[:, :, view.seat]
        savings.append(float((heads[played] - heads[best]).mean()))
    return min(savings)
