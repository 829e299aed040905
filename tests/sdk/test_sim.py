import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bullring import Rules, cheapest_row, heads_in, view_of
from bullring.engine import Game, Round, deal, placements, row_for
from bullring.sim import Boards, rollouts, sample_hands
from tests.support.playouts import SEED, any_rules, play_random_turn

seeds = st.integers(0, 2**32 - 1)


def position(rules=None, turns=0, seed=0, *, row_choice=False):
    """A view after some random turns; if asked, at the first deal that gives a row choice there."""
    rules, rng = rules or Rules(), random.Random(seed)
    while True:
        game = Game(rules)
        round = game.start_round(deal(rules, SEED, rng.getrandbits(32)))
        for _ in range(turns):
            play_random_turn(round, rng)
        if not row_choice or rules.automatic_rows:
            return view_of(game, rng.randrange(rules.players))
        cards = [rng.choice(hand) for hand in round.hands]
        if (seat := round.chooser(cards)) is not None:
            return view_of(game, seat, revealed=cards)


def engine_heads(view, move, hands):
    """One rollout on the engine, in which the view's seat goes on with its highest card."""
    hands = hands.tolist()
    hands[view.seat].sort(reverse=True)
    if view.revealed:
        turns = [view.revealed, *zip(*hands, strict=True)]
    else:
        hands[view.seat].sort(key=lambda card: card != view.hand[move])
        turns = list(zip(*hands, strict=True))
    rows, heads = view.rows, [0] * len(hands)
    for cards in turns:
        row = move if cards == view.revealed else cheapest_row(rows)
        row = row if row_for(min(cards), rows) is None else None
        for placed in placements(rows, cards, row):
            heads[placed.seat] += heads_in(placed.taken)
        rows = placed.rows_after
    return heads


@given(any_rules, seeds)
def test_boards_follow_the_engine(rules, seed):
    rng = random.Random(seed)
    rounds = [Round(rules, deal(rules, SEED, seed, index)) for index in range(6)]
    boards, heads = Boards.of([round.rows for round in rounds]), 0
    for _ in range(10):
        for round in rounds:
            play_random_turn(round, rng)
        cards, rows = zip(*(round.turns[-1] for round in rounds), strict=True)
        rows = None if rules.automatic_rows else [row or 0 for row in rows]
        heads += boards.play(np.transpose(cards), rows)
        assert heads.T.tolist() == [round.heads for round in rounds]
        assert boards.ends.T.tolist() == [[row[-1] for row in r.rows] for r in rounds]
        assert boards.lengths.T.tolist() == [list(map(len, r.rows)) for r in rounds]
        assert boards.heads.T.tolist() == [list(map(heads_in, r.rows)) for r in rounds]


@given(any_rules, st.integers(0, 9), seeds, st.booleans())
def test_rollouts_follow_the_engine_on_common_deals(rules, turns, seed, row_choice):
    view = position(rules, turns, seed, row_choice=row_choice)
    hands = sample_hands(view, 3, seed=seed)
    heads = rollouts(view, 3, seed=seed, policy=lambda boards, hand: hand.max(axis=0))
    assert heads.tolist() == [
        [engine_heads(view, move, hands[:, :, index]) for index in range(3)]
        for move in range(4 if view.revealed else len(view.hand))
    ]


@given(any_rules, st.integers(0, 9), seeds, st.booleans())
def test_sampled_hands_agree_with_the_view(rules, turns, seed, row_choice):
    view = position(rules, turns, seed, row_choice=row_choice)
    for hands in sample_hands(view, 5, seed=seed).transpose(2, 0, 1).tolist():
        assert tuple(sorted(hands.pop(view.seat))) == view.hand
        hidden = {card for hand in hands for card in hand}
        assert len(hidden) == (rules.players - 1) * len(view.hand)
        assert hidden <= set(view.unseen)


def test_every_card_is_as_likely_in_every_place():
    view = position(turns=7)
    for seat, hand in enumerate(sample_hands(view, 40_000, seed=1)):
        cards = view.hand if seat == view.seat else view.unseen
        for place in hand:
            counts = Counter(place.tolist())
            assert [counts[card] * len(cards) / 40_000 for card in cards] == pytest.approx(
                [1] * len(cards), abs=0.2
            )


def test_with_no_policy_the_seat_plays_at_random():
    view, rng = position(turns=5), np.random.default_rng(0)

    def any_card(boards, hand):
        tables = hand.shape[1]
        return np.sort(hand, axis=0)[rng.integers(len(hand), size=tables), np.arange(tables)]

    plain = rollouts(view, 10_000, seed=1)
    assert plain.shape == (5, 10_000, 4)
    expected = rollouts(view, 10_000, seed=2, policy=any_card).mean(axis=1)
    assert plain.mean(axis=1) == pytest.approx(expected, abs=0.35)


def test_a_policy_that_looks_ahead_on_its_boards_changes_nothing():
    def first(boards, hand):
        return hand[0]

    def peek(boards, hand):
        boards.play(hand[:1])
        return hand[0]

    plain, peeked = (rollouts(position(), 50, seed=1, policy=each) for each in (first, peek))
    assert (plain == peeked).all()


@pytest.mark.parametrize("make", [int, random.Random, np.random.default_rng])
def test_a_seed_repeats_the_rollouts(make):
    first, again, other = (rollouts(position(), 20, seed=make(seed)) for seed in (0, 0, 1))
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rollouts(position(), 0), "at least 1, not 0"),
        (lambda: sample_hands(position(), -1), "at least 1, not -1"),
        (lambda: rollouts(position(turns=10), 5), "the round is over"),
        (lambda: rollouts(position(), 5, policy=lambda _, hand: hand[0] * 0), "not in its hand"),
        (lambda: rollouts(position(), 5, policy=lambda _, hand: hand), r"shape \(50,\)"),
        (lambda: Boards.of(position().rows), r"as in \[view.rows\]"),
        (lambda: Boards.of([]), "four rows"),
        (lambda: Boards.of([position().rows]).play([1, 2]), r"shape \(seats, 1\)"),
        (lambda: Boards.of([position().rows]).play([[1], [2]], [4]), "0 to 3"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_sdk_alone_loads_no_numpy():
    code = "import sys, bullring; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
