"""Works out how well each rival plays. A finished round shows what every hand held."""

import numpy as np
from numpy.typing import NDArray

from bullring import View
from bullring.engine.rules import MAX_PLAYERS
from bullring.sim import Boards

from .network import Network
from .positions import Floats, Positions, column
from .search import NOISE, sharpness

SLIPS = 0.02
"""Allows any rival the odd strange card, so that one does not settle the matter."""


class Rivals:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._evidence = np.zeros((MAX_PLAYERS, len(NOISE)))
        """`[seat, kind]`: the log-likelihood of the cards that a seat has chosen."""

    def study(self, view: View, turn: int) -> None:
        """Learn from one turn of a finished round."""
        played = np.array([cards for cards, _ in view.history], np.uint8)
        seen = column([*view.starting_rows, *played[:turn].flat])
        hands = np.sort(played[turn:].T)[:, :, None]
        sharp = np.array([self.sharpness(view)], np.float32)
        table = Positions(view.rules, Boards.of([view.boards[turn]]), hands[0], seen, sharp)
        seats = table.holding(hands)
        costs = self._network.costs(seats)
        chances = softmax(-costs[:, :, None] / NOISE, axis=0)
        chosen = (chances * (seats.hand == played[turn])[:, :, None]).sum(axis=0)
        self._evidence[: len(hands)] += np.log(chosen + SLIPS / len(costs))

    def sharpness(self, view: View) -> float:
        return float((self._beliefs(view) @ sharpness(NOISE[None])).mean())

    def sample_noise(self, view: View, deals: int, rng: np.random.Generator) -> Floats:
        """`[rival, deal]`, each kind as often as it is likely."""
        bounds = self._beliefs(view).cumsum(axis=1)[:, :-1, None]
        noise: Floats = NOISE[(rng.random((len(bounds), 1, deals)) > bounds).sum(axis=1)]
        return noise

    def _beliefs(self, view: View) -> NDArray[np.floating]:
        return softmax(np.delete(self._evidence[: view.rules.players], view.seat, axis=0), axis=1)


def softmax(scores: NDArray[np.floating], axis: int) -> NDArray[np.floating]:
    weights = np.exp(scores - scores.max(axis=axis, keepdims=True))
    shares: NDArray[np.floating] = weights / weights.sum(axis=axis, keepdims=True)
    return shares
