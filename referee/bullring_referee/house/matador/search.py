"""One turn of looking ahead. The bot decides by it, and the network learns from it."""

import numpy as np

from .network import Network
from .positions import Bytes, Floats, Positions

NOISE = np.array([0.15, 0.3, 0.6, 1.2, 3, 100], np.float32)
"""The kinds of rival, by how many heads they misjudge a card: from sharp to random."""


def sharpness(noise: Floats) -> Floats:
    """One number for the network, from the rivals' `noise[seat, table]`."""
    average: Floats = (1 / (1 + noise)).mean(axis=0)
    return average


def guess_cards(
    network: Network, positions: Positions, hands: Bytes, noise: Floats, rng: np.random.Generator
) -> Bytes:
    """What seats with `hands[seat, card, table]` and `noise[seat, table]` play."""
    seats = positions.holding(hands)
    costs = network.costs(seats)
    costs -= noise.ravel() * rng.gumbel(size=costs.shape)
    cards: Bytes = seats.hand[costs.argmin(axis=0), np.arange(costs.shape[1])]
    return cards.reshape(len(hands), -1)


def try_cards(network: Network, positions: Positions, cards: Bytes, rivals: Bytes) -> Floats:
    """The cost of each of `cards[n, table]` when the others play `rivals[seat, table]`."""
    turn = np.vstack([cards.ravel(), np.tile(rivals, len(cards))])
    return try_turn(network, positions.tile(len(cards)), turn).reshape(cards.shape)


def try_turn(
    network: Network, positions: Positions, cards: Bytes, row_choices: Bytes | None = None
) -> Floats:
    """Play a turn, and return its cost plus the network's estimate for the turns after it."""
    cost = positions.play(cards, row_choices)
    if len(positions.hand):
        cost += network.costs(positions).min(axis=0)
    return cost
