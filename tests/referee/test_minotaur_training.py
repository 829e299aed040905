import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bullring import Rules
from bullring.engine import HAND_SIZE
from bullring_referee.house.minotaur.model import load_model, prices_from
from bullring_referee.house.minotaur_training import learning, sparring, training
from bullring_referee.house.minotaur_training.self_play import Tables, play_round


def price_error(network, lesson):
    error = np.array(prices_from(network.layers(lesson.in_private).outputs)) - lesson.found
    squares = error**2 - learning.COMMON_ERROR_DISCOUNT * error.mean(axis=1, keepdims=True) ** 2
    weighted = squares[0] + learning.OWN_HEADS_WEIGHT * squares[1]
    return weighted.sum(axis=0).mean() / (2 * HAND_SIZE)


def surprise(network, lesson):
    players = np.arange(len(lesson.kinds))
    appeal = network.layers(lesson.in_public).outputs[lesson.kinds, :, players]
    return (np.log(np.exp(appeal).sum(axis=1)) - appeal[players, lesson.chosen]).mean()


@pytest.mark.parametrize(
    ("part", "gradient", "loss"),
    [
        ("values", learning.values_gradient, price_error),
        ("habits", learning.habits_gradient, surprise),
    ],
)
def test_a_gradient_is_the_slope_of_its_error(part, gradient, loss):
    model, rng = load_model(), np.random.default_rng(0)
    tables = Tables(Rules(players=3), sparring.seat_players(3, 8, rng), rng)
    lesson = list(play_round(model, tables, rng))[2]
    network = getattr(model, part)
    network = network._make(weights.astype(float) for weights in network)
    for weights, slopes in zip(network, gradient(network, lesson), strict=True):
        step, before = rng.normal(0, 1e-8, weights.shape), loss(network, lesson)
        weights += step
        assert loss(network, lesson) - before == pytest.approx((slopes * step).sum(), rel=0.01)


def test_training_makes_weights_that_fit_the_bot(monkeypatch, tmp_path):
    monkeypatch.setattr(training, "PLAYERS", (2, 10))
    monkeypatch.setattr(training, "SEATS_A_ROUND", 20)
    with ThreadPoolExecutor(1) as pool:
        [model] = training.train(epochs=1, seed=0, pool=pool)
    model.save(tmp_path / "trained")
    for trained, shipped in zip(load_model(tmp_path / "trained"), load_model(), strict=True):
        assert [weights.shape for weights in trained] == [weights.shape for weights in shipped]
        assert all(np.isfinite(weights).all() for weights in trained)


def test_a_file_that_cannot_be_saved_is_refused_before_the_training(tmp_path):
    command = [sys.executable, "-m", training.__package__, tmp_path / "missing" / "weights.npz"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "there is no folder" in result.stderr
