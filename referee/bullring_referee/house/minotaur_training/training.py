"""The training loop. Two processes each play and learn for an epoch, and are then averaged."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bullring import Rules
from bullring.engine import Deck
from bullring_referee.house.minotaur.features import Features, describe_hand
from bullring_referee.house.minotaur.model import KINDS, Model, in_public
from bullring_referee.house.minotaur.network import Network
from bullring_referee.house.minotaur.positions import Floats
from bullring_referee.house.minotaur_training import learning, sparring
from bullring_referee.house.minotaur_training.self_play import Lesson, Tables, play_round

EPOCHS = 260
PROCESSES = 2
PLAYERS = (2, 2, 3, 4, 4, 4, 4, 4, 5, 6, 7, 8, 10)
"""An epoch has one round at each of these table sizes."""
SEATS_A_ROUND = 360
TACTICS_SHARE = 0.15
REPEATS = 2
"""How often the values' network sees a lesson. Learning from one costs less than making it."""
LEARNING_RATE = 0.003


class Widths(NamedTuple):
    lower: int
    averaged: int
    table: int
    middle: int
    upper: int
    outputs: int


VALUES = Widths(lower=128, averaged=64, table=32, middle=96, upper=64, outputs=4)
# A rival's other cards are hidden, so this network is given no average over them.
HABITS = Widths(lower=48, averaged=0, table=16, middle=32, upper=32, outputs=len(KINDS))


@dataclass
class Learner:
    """A network, with the running averages of Kingma and Ba's Adam."""

    network: Network
    slopes: list[Floats]
    squares: list[Floats]

    def step(self, gradient: Network, rate: float) -> None:
        for weights, mean, square, slope in zip(
            self.network, self.slopes, self.squares, gradient, strict=True
        ):
            # The small number keeps a silent unit's averages from slow, subnormal values.
            slope = slope + 1e-15
            mean *= 0.9
            mean += 0.1 * slope
            square *= 0.998
            square += 0.002 * slope**2
            weights -= rate * mean / (np.sqrt(square) + 1e-8)


def train(epochs: int, seed: int, pool: Executor) -> Iterator[Model]:
    """Yield the model after each epoch."""
    learners = _untrained(np.random.default_rng(seed))
    for epoch in range(epochs):
        # The rate starts low, as Adam's averages need some steps to mean anything.
        rate = LEARNING_RATE * min((epoch + 1) / 4, 1) * (1 - epoch / epochs)
        runs = [
            pool.submit(_epoch, learners, rate, [seed, epoch, process])
            for process in range(PROCESSES)
        ]
        learners = [_average(each) for each in zip(*(run.result() for run in runs), strict=True)]
        yield Model(*(learner.network for learner in learners))


def _epoch(learners: list[Learner], rate: float, seed: list[int]) -> list[Learner]:
    rng = np.random.default_rng(seed)
    values, habits = learners
    model = Model(values.network, habits.network)
    lessons: list[Lesson] = []
    for players in PLAYERS:
        deck = Deck.TACTICS if rng.random() < TACTICS_SHARE else Deck.CLASSIC
        kinds = sparring.seat_players(players, SEATS_A_ROUND // players, rng)
        lessons += play_round(model, Tables(Rules(players=players, deck=deck), kinds, rng), rng)
    for _ in range(REPEATS):
        for index in rng.permutation(len(lessons)):
            values.step(learning.values_gradient(values.network, lessons[index]), rate)
    for index in rng.permutation(len(lessons)):
        habits.step(learning.habits_gradient(habits.network, lessons[index]), rate)
    return learners


def _average(learners: tuple[Learner, ...]) -> Learner:
    def mean(lists: list[list[Floats]]) -> list[Floats]:
        return [np.mean(arrays, axis=0) for arrays in zip(*lists, strict=True)]

    return Learner(
        Network(*mean([list(learner.network) for learner in learners])),
        mean([learner.slopes for learner in learners]),
        mean([learner.squares for learner in learners]),
    )


def _untrained(rng: np.random.Generator) -> list[Learner]:
    # One table shows how many features each network is given.
    table = Tables(Rules(), sparring.seat_players(4, 1, rng), rng)
    public = in_public(4, table.boards, table.hands[:, :1], table.unplayed, len(table.hands))
    return [_learner(describe_hand(table.positions()), VALUES, rng), _learner(public, HABITS, rng)]


def _learner(features: Features, widths: Widths, rng: np.random.Generator) -> Learner:
    def weights(outputs: int, inputs: int, scale: float) -> Floats:
        return rng.normal(0, scale / inputs**0.5, (outputs, inputs)).astype(np.float32)

    network = Network(
        lower=weights(widths.lower, len(features.cards), 1.4),
        table=weights(widths.table, len(features.tables), 1.4),
        context=weights(widths.middle, widths.table + widths.averaged, 0.5),
        middle=weights(widths.middle, widths.lower, 1.2),
        upper=weights(widths.upper, widths.middle, 1.4),
        outputs=weights(widths.outputs, widths.upper, 0.1),
    )
    slopes, squares = ([np.zeros_like(layer) for layer in network] for _ in range(2))
    return Learner(network, slopes, squares)
