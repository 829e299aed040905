"""Games played straight on the engine, with random moves."""

import io
import random

from hypothesis import strategies as st

from bullring.engine import Deck, Game, Rules, deal
from bullring.replay import ReplayWriter

SEED = bytes(range(32))

any_rules = st.builds(
    lambda ending, **rest: Rules(**ending, **rest),
    ending=st.one_of(
        st.fixed_dictionaries({"target": st.integers(1, 66)}),
        st.fixed_dictionaries({"rounds": st.integers(1, 3)}),
    ),
    players=st.integers(2, 10),
    deck=st.sampled_from(Deck),
    automatic_rows=st.booleans(),
)


def play_random_turn(round, rng):
    cards = [rng.choice(hand) for hand in round.hands]
    round.play(cards, None if round.chooser(cards) is None else rng.randrange(4))


def random_game(rules, table=0, seed=SEED):
    rng, game = random.Random(table), Game(rules)
    while not game.is_over:
        round = game.start_round(deal(rules, seed, table, len(game.rounds)))
        while not round.is_over:
            play_random_turn(round, rng)
    return game


def replay_bytes(header, records):
    file = io.BytesIO()
    writer = ReplayWriter(file, header)
    for record in records:
        writer.write(record)
    writer.finish()
    return file.getvalue()
