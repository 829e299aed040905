"""The benchmark judges advice by playing on, so that playing on must itself be right."""

import numpy as np

from bullring.engine import Rules
from bullring.replay import GameRecord
from bullring_site.analysis.decisions import decisions
from tests.benchmarks.analysis_tables import Table, heads_after, play_games


def test_playing_on_repeats_the_round_when_nothing_is_hidden_or_left_to_chance():
    # With two seats and this deck, the unseen cards are the rival's hand.
    rules = Rules(players=2, deck="tactics", rounds=2)
    table = Table(("house:greedy", "careful"), rules, seed=1)
    rng = np.random.default_rng(1)
    play_games([table], rng)
    real_heads = table.game.rounds[1].heads[0]
    outcomes = set()
    for decision in decisions(GameRecord(0, table.game), 1, 0):
        heads = heads_after(table, decision.view, decision.options, 2, rng)
        assert heads[decision.options.index(decision.played)].tolist() == [real_heads] * 2
        outcomes.update(heads.flat)
    assert len(outcomes) > 1
