"""A dozen cheap strategies, and their games under the real engine."""

from itertools import combinations
from random import Random

import numpy as np

from bullring.engine import Game, Rules, cheapest_row, deal, heads_in, row_for
from tests.benchmarks.rankings_ladder import SEATS

RULES = Rules(players=SEATS)


def certain_cost(card, rows):
    """The heads that the card takes if it goes down first."""
    row = row_for(card, rows)
    if row is None:
        return min(map(heads_in, rows))
    return heads_in(rows[row]) if len(rows[row]) == 5 else 0


def gap(card, rows):
    row = row_for(card, rows)
    return 200 - card if row is None else card - rows[row][-1]


def row_length(card, rows):
    row = row_for(card, rows)
    return 4.5 if row is None else len(rows[row])


def likely_cost(card, rows):
    row = row_for(card, rows)
    if row is None or len(rows[row]) == 5:
        return certain_cost(card, rows)
    return heads_in(rows[row]) * min(1, (card - rows[row][-1] - 1) / 30) ** (5 - len(rows[row]))


# Each scores a card, and plays the one that scores lowest.
STRATEGIES = {
    "random": lambda card, rows, rng: rng.random(),
    "highest": lambda card, rows, rng: -card,
    "lowest": lambda card, rows, rng: card,
    "middle": lambda card, rows, rng: abs(card - 52),
    "edges": lambda card, rows, rng: -abs(card - 52),
    "closest": lambda card, rows, rng: gap(card, rows),
    "greedy": lambda card, rows, rng: (certain_cost(card, rows), gap(card, rows)),
    "safe high": lambda card, rows, rng: (certain_cost(card, rows), -card),
    "safe random": lambda card, rows, rng: (certain_cost(card, rows), rng.random()),
    "short row": lambda card, rows, rng: (row_length(card, rows), gap(card, rows)),
    "careful": lambda card, rows, rng: likely_cost(card, rows),
    "careless": lambda card, rows, rng: likely_cost(card, rows) + 4 * rng.random(),
}


def play_game(strategies, rng):
    game, seed = Game(RULES), rng.randbytes(16)
    while not game.is_over:
        current = game.start_round(deal(RULES, seed, round=len(game.rounds)))
        while not current.is_over:
            cards = [
                min([(score(card, current.rows, rng), card) for card in hand])[1]
                for score, hand in zip(strategies, current.hands, strict=True)
            ]
            must_choose = current.chooser(cards) is not None
            current.play(cards, cheapest_row(current.rows) if must_choose else None)
    return game.totals


def play_every_line_up(games):
    """Final totals, as an array of games by seats, for each set of four strategies."""
    rng, strategies = Random(1), list(STRATEGIES.values())
    return {
        line_up: np.array(
            [play_game([strategies[each] for each in line_up], rng) for _ in range(games)]
        )
        for line_up in combinations(range(len(strategies)), SEATS)
    }
