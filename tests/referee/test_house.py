import dataclasses
import random

import numpy as np
import pytest

from bullring import Rules, view_of
from bullring.engine import Deck, Game, deal
from bullring_referee import house
from bullring_referee.house import matador_training as training
from bullring_referee.house.matador.bot import Matador
from bullring_referee.house.montecarlo.bot import MonteCarlo
from bullring_referee.limits import Limits
from tests.support.bots import faults
from tests.support.playouts import SEED, random_game

SEARCHERS = "montecarlo", "matador"
# No machine is so busy that this makes a bot cut its work short.
AMPLE = Limits(decision_seconds=5)


def direct(bot_class, seconds=5.0):
    bot_class.load()
    bot = bot_class()
    bot.rng, bot.time_left = random.Random(0), lambda: seconds
    return bot


def searchers():
    return [house.house_bundle(name) for name in SEARCHERS]


@pytest.mark.parametrize(
    "rules",
    [
        Rules(players=2, rounds=2, deck=Deck.TACTICS),
        Rules(players=7, rounds=2, automatic_rows=True),
        Rules(players=10, rounds=2),
    ],
)
def test_the_searching_bots_play_any_rules(arena, rules):
    assert faults(arena.play(*searchers(), tables=2, rules=rules)) == [[], []]


def test_the_searching_bots_beat_random_play_and_repeat_a_seed(arena):
    rules = Rules(players=4, rounds=3)
    line_up = [*searchers(), *[house.house_bundle("random")] * 2]
    many, one = (arena.play(*line_up, tables=n, rules=rules, limits=AMPLE) for n in (8, 1))
    totals = np.mean([record.game.totals for record in many.games], axis=0)
    assert max(totals[:2]) < 0.7 * min(totals[2:])
    first, again = ([round.turns for round in o.games[0].game.rounds] for o in (many, one))
    assert first == again


@pytest.mark.parametrize("bot_class", [MonteCarlo, Matador])
def test_with_no_time_left_a_bot_still_moves(bot_class):
    game = Game(Rules())
    game.start_round(deal(game.rules, SEED))
    view = view_of(game, 2)
    assert direct(bot_class, seconds=0).choose_card(view) in view.hand


def last_row_choice(rows, revealed):
    game = random_game(Rules(players=2, rounds=1))
    return dataclasses.replace(view_of(game, 1), rows=rows, revealed=revealed)


@pytest.mark.parametrize("bot_class", [MonteCarlo, Matador])
def test_a_bot_passes_over_costly_rows(bot_class):
    view = last_row_choice(((55,), (66,), (71,), (77,)), (80, 1))
    assert direct(bot_class).choose_row(view) == 2


def test_matador_pays_a_head_more_to_send_a_rival_to_a_full_row():
    view = last_row_choice(((31,), (40, 44, 50, 55, 60), (65,), (77,)), (67, 1))
    assert direct(Matador).choose_row(view) == 2


def test_matador_tells_sharp_rivals_from_random_ones():
    def opinion(choose):
        bot, game = direct(Matador), Game(Rules(players=2, rounds=4, automatic_rows=True))
        while not game.is_over:
            round = game.start_round(deal(game.rules, SEED, 0, len(game.rounds)))
            while not round.is_over:
                round.play([round.hands[0][0], choose(view_of(game, 1))])
            bot.round_ended(view_of(game, 0))
        return bot.rivals.sharpness(view_of(game, 0))

    rng = random.Random(0)
    assert opinion(lambda view: rng.choice(view.hand)) < 0.25
    assert opinion(direct(Matador, seconds=0).choose_card) > 0.65


def test_the_training_gradient_is_the_slope_of_the_error():
    rng = np.random.default_rng(0)
    network = training.untrained(rng)
    features, targets = next(training.play_round(network, Rules(players=2), rng))
    network = network._make(weights.astype(float) for weights in network)

    def loss():
        error = network.layers(features)[-1] - targets
        return (error**2 - training.COMMON_ERROR_DISCOUNT * error.mean(axis=0) ** 2).mean() / 2

    for weights, slopes in zip(network, training.gradient(network, features, targets), strict=True):
        step, before = rng.normal(0, 1e-8, weights.shape), loss()
        weights += step
        assert loss() - before == pytest.approx((slopes * step).sum(), rel=0.01)


def test_training_makes_weights_that_fit_the_bot(monkeypatch):
    monkeypatch.setattr(training, "PLAYERS", (2, 3))
    [network] = training.train(epochs=1, seed=0)
    assert [w.shape for w in network] == [w.shape for w in direct(Matador).network]
    assert all(np.isfinite(weights).all() for weights in network)
