"""Trains matador's network by self-play, on one core.

    python -m bullring_referee.house.matador_training weights.npz

Once the rivals' cards are known, every card of a hand can be tried against them. So each position
teaches the network the cost of all its cards, and their differences carry little luck.
"""

import argparse
import itertools
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bullring import Rules
from bullring.engine import HAND_SIZE, ROWS, Deck
from bullring.sim import Boards
from bullring_referee.house.matador.features import FEATURES, describe
from bullring_referee.house.matador.network import Network
from bullring_referee.house.matador.positions import Floats, Positions, without
from bullring_referee.house.matador.search import NOISE, guess_cards, sharpness, try_cards

LOWER_UNITS, UPPER_UNITS = 64, 48
TABLES = 128
PLAYERS = (2, 2, 3, 3, 4, 4, 4, 4, 5, 5, 6, 7, 8, 9, 10)
TACTICS_SHARE = 0.2
OWN_NOISE = 0.2
REPEATS = 3
"""For how many epochs a lesson is used. Learning from one costs far less than making it."""
LEARNING_RATE = 0.003
COMMON_ERROR_DISCOUNT = 0.75
"""An error that all cards of a hand share changes no choice, so it counts for less."""

Lesson = tuple[Floats, Floats]
"""Some hands' features, and the costs that looking ahead found."""


def train(epochs: int, seed: int) -> Iterator[Network]:
    """The network after each epoch: a round at `TABLES` tables for each entry of `PLAYERS`."""
    rng = np.random.default_rng(seed)
    network = untrained(rng)
    adam = Adam(network)
    lessons: deque[Lesson] = deque(maxlen=REPEATS * len(PLAYERS) * HAND_SIZE)
    for epoch in range(epochs):
        for players in PLAYERS:
            deck = Deck.TACTICS if rng.random() < TACTICS_SHARE else Deck.CLASSIC
            lessons += play_round(network, Rules(players=players, deck=deck), rng)
        for index in rng.permutation(len(lessons)):
            adam.step(gradient(network, *lessons[index]), LEARNING_RATE * (1 - epoch / epochs))
        yield network


def untrained(rng: np.random.Generator) -> Network:
    def weights(inputs: int, outputs: int, scale: float = 1.0) -> Floats:
        return rng.normal(0, scale / inputs**0.5, (inputs, outputs)).astype(np.float32)

    return Network(
        first=weights(FEATURES, LOWER_UNITS, 1.4),
        second=weights(LOWER_UNITS, UPPER_UNITS),
        context=weights(LOWER_UNITS, UPPER_UNITS, 0.5),
        bias=np.zeros(UPPER_UNITS, np.float32),
        last=weights(UPPER_UNITS, 2, 0.1),
    )


def play_round(network: Network, rules: Rules, rng: np.random.Generator) -> Iterator[Lesson]:
    """A lesson from each turn of the first seat."""
    decks = rng.permuted(np.tile(np.array(rules.cards, np.uint8)[:, None], TABLES), axis=0)
    rows, dealt = decks[:ROWS], decks[ROWS : ROWS + HAND_SIZE * rules.players]
    hands = np.sort(dealt.reshape(rules.players, HAND_SIZE, TABLES), axis=1)
    noise = rng.choice(NOISE, (rules.players, TABLES))
    # At half the tables the rivals are all of one kind, or the extremes would hardly come up.
    noise[1:, ::2] = noise[1, ::2]
    noise[0] = OWN_NOISE
    boards = Boards.of(rows.T[:, :, None].tolist())
    positions = Positions(rules, boards, hands[0], rows, sharpness(noise[1:]))
    for _ in range(HAND_SIZE):
        cards = guess_cards(network, positions, hands, noise, rng)
        yield describe(positions), try_cards(network, positions, positions.hand, cards[1:])
        positions.play(cards)
        hands = np.array([without(*seat) for seat in zip(hands, cards, strict=True)])


def gradient(network: Network, features: Floats, targets: Floats) -> Network:
    """Of the squared error, by each weight."""
    lower, upper, costs = network.layers(features)
    error = costs - targets
    error = (error - COMMON_ERROR_DISCOUNT * error.mean(axis=0)) / (HAND_SIZE * TABLES)
    by_output = np.stack(np.broadcast_arrays(error.sum(axis=0), error), axis=-1)
    by_upper = (_flat(by_output) @ network.last.T).reshape(upper.shape) * (upper > 0)
    by_context = by_upper.sum(axis=0)
    by_lower = by_upper @ network.second.T + by_context @ network.context.T / len(lower)
    by_lower *= lower > 0
    return Network(
        first=features.reshape(FEATURES, -1) @ _flat(by_lower),
        second=_flat(lower).T @ _flat(by_upper),
        context=lower.mean(axis=0).T @ by_context,
        bias=by_context.sum(axis=0),
        last=_flat(upper).T @ _flat(by_output),
    )


def _flat(layer: Floats) -> Floats:
    return layer.reshape(-1, layer.shape[-1])


class Adam:
    """Kingma and Ba's optimiser. It changes the network's weights in place."""

    def __init__(self, network: Network) -> None:
        self._state = [(w, np.zeros_like(w), np.zeros_like(w)) for w in network]
        self._steps = itertools.count(1)

    def step(self, gradients: Network, rate: float) -> None:
        step = next(self._steps)
        rate *= (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for (weights, mean, square), slope in zip(self._state, gradients, strict=True):
            # The small number keeps a silent unit's averages from slow, subnormal values.
            slope = slope + 1e-15
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-8)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train matador's network by self-play.")
    parser.add_argument("file", help="where to save the weights, as .npz")
    parser.add_argument("--epochs", type=int, default=450)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not Path(options.file).parent.is_dir():
        parser.error(f"there is no folder {Path(options.file).parent}")
    for epoch, network in enumerate(train(options.epochs, options.seed), 1):
        if epoch % 10 == 0 or epoch == options.epochs:
            np.savez(options.file, **network._asdict())
            print(f"Saved after epoch {epoch} of {options.epochs}", flush=True)


if __name__ == "__main__":
    main()
