"""Turns a lesson into the gradient of each network's error."""

import numpy as np

from bullring.engine import HAND_SIZE
from bullring_referee.house.minotaur.features import Features
from bullring_referee.house.minotaur.model import prices_from
from bullring_referee.house.minotaur.network import Layers, Network, apply
from bullring_referee.house.minotaur.positions import Floats
from bullring_referee.house.minotaur_training.self_play import Lesson

COMMON_ERROR_DISCOUNT = 0.7
"""An error that all cards of a hand share changes no choice now, so it counts for less."""
OWN_HEADS_WEIGHT = 0.1
"""The bot decides by cost, so its own heads get less of the network."""


def values_gradient(network: Network, lesson: Lesson) -> Network:
    """Return the gradient of the prices' squared error."""
    layers = network.layers(lesson.in_private)
    error = np.array(prices_from(layers.outputs)) - np.array(lesson.found)
    error -= COMMON_ERROR_DISCOUNT * error.mean(axis=1, keepdims=True)
    error[1] *= OWN_HEADS_WEIGHT
    by_burden = np.broadcast_to(error.sum(axis=1, keepdims=True), error.shape)
    by_output = np.concatenate([by_burden, error]) / (HAND_SIZE * error.shape[2])
    return _backwards(network, lesson.in_private, layers, by_output)


def habits_gradient(network: Network, lesson: Lesson) -> Network:
    """Return the gradient of the surprise at the cards that were chosen."""
    layers = network.layers(lesson.in_public)
    players = np.arange(len(lesson.kinds))
    appeal = layers.outputs[lesson.kinds, :, players]
    chances = np.exp(np.maximum(appeal - appeal.max(axis=1, keepdims=True), -30))
    chances /= chances.sum(axis=1, keepdims=True)
    chances[players, lesson.chosen] -= 1
    by_output = np.zeros_like(layers.outputs)
    by_output[lesson.kinds, :, players] = chances / len(players)
    return _backwards(network, lesson.in_public, layers, by_output)


def _backwards(network: Network, features: Features, layers: Layers, by_output: Floats) -> Network:
    by_upper = apply(network.outputs.T, by_output)
    by_upper *= layers.upper > 0
    by_middle = apply(network.upper.T, by_upper)
    by_middle *= layers.middle > 0
    by_all_middles = by_middle.sum(axis=1)
    by_table, by_average = np.split(network.context.T @ by_all_middles, [len(network.table)])
    by_table *= layers.context[: len(network.table)] > 0
    by_lower = apply(network.middle.T, by_middle)
    by_lower[: len(by_average)] += by_average[:, None] / by_lower.shape[1]
    by_lower *= layers.lower > 0
    return Network(
        lower=_by_weight(by_lower, features.cards),
        table=_by_weight(by_table, features.tables),
        context=_by_weight(by_all_middles, layers.context),
        middle=_by_weight(by_middle, layers.lower),
        upper=_by_weight(by_upper, layers.middle),
        outputs=_by_weight(by_output, layers.upper),
    )


def _by_weight(by_output: Floats, inputs: Floats) -> Floats:
    return by_output.reshape(len(by_output), -1) @ inputs.reshape(len(inputs), -1).T
