"""Twenty cheap strategies, which play thousands of games at once under the real rules."""

import numpy as np

from bullring.engine import HAND_SIZE, ROW_CAPACITY, ROWS, heads
from bullring.engine.rules import CLASSIC_TARGET, HIGHEST_CARD
from bullring.sim import Boards

FEATURES = ("card", "edge", "gap", "length", "low", "full", "cost", "whim")
"""A strategy weighs these for each card in its hand, and plays the one that scores lowest."""

_TABLES_AT_ONCE = 4096
_HEADS = np.array([heads(card) for card in range(HIGHEST_CARD + 1)], np.uint8)


def _student(number):
    """Return a bot such as `tests.benchmarks.whole_class` uploads."""
    low, full, gap, card = np.random.default_rng(number).uniform(
        [0, 0, 0, -10], [1200, 1200, 30, 5]
    )
    return {"low": low, "full": full, "gap": gap, "card": card}


STRATEGIES = {
    "random": {"whim": 1},
    "greedy": {"cost": 200, "gap": 1},
    "highest": {"card": -1},
    "short row": {"length": 200, "low": 900, "gap": 1},
    "closest": {"gap": 1, "low": 200, "card": -0.1},
    "lowest": {"card": 1},
    "middle": {"edge": 1},
    "edges": {"edge": -1},
    "safe high": {"cost": 200, "card": -1},
    "safe random": {"cost": 300, "whim": 1},
    "careful": {"cost": 30, "length": 25, "gap": 3, "low": 60},
    "careless": {"cost": 30, "length": 25, "gap": 3, "low": 60, "whim": 1},
    **{f"student {number}": _student(number) for number in range(8)},
}
_WEIGHTS = np.array(
    [[10 * weights.get(name, 0) for weights in STRATEGIES.values()] for name in FEATURES]
).astype(np.int32)


def play_games(strategies, rounds, rng):
    """Return the final totals for an array of strategies' numbers, both as games by seats.

    A game lasts so many `rounds`, or with None until somebody has 66 heads.
    """
    totals = np.zeros(strategies.shape, np.int16)
    playing = np.arange(len(strategies))
    played = 0
    while len(playing) and played != rounds:
        for tables in np.array_split(playing, 1 + len(playing) // _TABLES_AT_ONCE):
            totals[tables] += _play_round(strategies[tables].T, rng).T
        played += 1
        if rounds is None:
            playing = playing[totals[playing].max(axis=1) < CLASSIC_TARGET]
    return totals


def weights_of(strategies):
    """Return the weights of the strategies that have these numbers, as `[feature, seat, table]`."""
    # The low byte of a score is left for its card, so that the least score names the card.
    return np.ascontiguousarray(_WEIGHTS[:, strategies]) << 8


def choose_cards(weights, hands, boards, rng):
    """Return the cards that are played from `hands[card, seat, table]`."""
    scores = hands.astype(np.int32)
    for weight, feature in zip(weights, _features(hands, boards, rng), strict=True):
        scores += weight * feature
    return scores.min(axis=0).astype(np.uint8)


def _play_round(strategies, rng):
    """Return the heads that are taken. As in `bullring.sim`, the last axis is the table."""
    seats, tables = strategies.shape
    deck = _shuffled(tables, rng)
    hands = deck[ROWS : ROWS + HAND_SIZE * seats].reshape(HAND_SIZE, seats, tables)
    boards = Boards(deck[:ROWS], np.ones((ROWS, tables), np.uint8), _HEADS[deck[:ROWS]])
    weights = weights_of(strategies)
    taken = np.zeros(strategies.shape, np.int16)
    while len(hands) > 1:
        cards = choose_cards(weights, hands, boards, rng)
        taken += boards.play(cards)
        hands = hands[1:] + (hands[1:] == cards) * (hands[0] - cards)
    return taken + boards.play(hands[0])


def _shuffled(tables, rng):
    keys = rng.bit_generator.random_raw((tables, HIGHEST_CARD // 2)).view(np.uint32) << 8
    keys |= np.arange(1, HIGHEST_CARD + 1, dtype=np.uint32)
    keys.sort()
    return np.ascontiguousarray(keys.astype(np.uint8).T)


def _features(hands, boards, rng):
    """Return an array like `hands` for each of FEATURES."""
    # Bytes wrap around, so a row that ends above the card is further than any below it.
    gaps = hands - boards.ends[:, None, None]
    gap = gaps.min(axis=0)
    low = gap > HIGHEST_CARD
    joins = (gaps == gap) & ~low
    length = (joins * boards.lengths[:, None, None]).sum(axis=0, dtype=np.uint8)
    row_heads = (joins * boards.heads[:, None, None]).sum(axis=0, dtype=np.uint8)
    full = length == ROW_CAPACITY
    cost = full * row_heads + low * boards.heads.min(axis=0)
    edge = np.abs(hands.view(np.int8) - HIGHEST_CARD // 2)
    whim = rng.bit_generator.random_raw(hands.size // 8 + 1).view(np.uint8)[: hands.size]
    return hands, edge, gap * ~low, length, low, full, cost, whim.reshape(hands.shape)
