"""Nothing that a bot is sent depends on what it may not know."""

import random
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from bullring.engine import Deal, Round, deal
from bullring.v1 import player_pb2 as pb
from bullring_referee.match import MatchSpec, play_match
from tests.support.playouts import SEED, any_rules, play_random_turn


class Script:
    """Plays the given turns, then anything, and records each byte that it is sent."""

    clock_kind, memory_bytes, peak_memory_bytes = pb.CLOCK_OFF, 0, 0

    def __init__(self, turns):
        self.turns, self.heard = turns, []

    def open(self, *_):
        return self

    def start(self, request):
        self.seat = request.seat
        self.hear(-1, request)
        return pb.StartMatchResponse(wants_round_ends=True)

    def call(self, method, request, _):
        [view] = request.views
        scripted = view.round == 0 and view.turn < len(self.turns)
        self.hear(10 * view.round + view.turn + 0.5 * (method == "ChooseRows"), request)
        if method == "ChooseRows":
            move = self.turns[view.turn].row_choice if scripted else 0
        else:
            move = self.turns[view.turn].cards[self.seat] if scripted else min(view.hand, default=0)
        return pb.ChooseCardsResponse(answers=[pb.Answer(move=move)])

    def hear(self, when, request):
        request.ClearField("seat_id")
        self.heard.append((when, request.SerializeToString()))

    def inspect(self):
        pass

    def close(self, _):
        pass


def redraw(rules, round, seat, rng):
    """A deal that differs only in the cards that the seat has not seen."""
    played = [[turn.cards[other] for turn in round.turns] for other in range(rules.players)]
    seen = {*round.deal.rows, *round.deal.hands[seat], *(c for cards in played for c in cards)}
    hidden = [card for card in rules.cards if card not in seen]
    rng.shuffle(hidden)
    hands = [
        (*cards, *(hidden.pop() for _ in range(10 - len(cards))))
        if other != seat
        else round.deal.hands[seat]
        for other, cards in enumerate(played)
    ]
    return Deal(round.deal.rows, tuple(hands))


def heard(rules, first_deal, turns, seat):
    def dealer(rules, seed, table, round):
        return deal(rules, seed, table, round) if round else first_deal

    scripts = [Script(turns) for _ in range(rules.players)]
    with mock.patch("bullring_referee.match.table.deal", dealer):
        play_match(MatchSpec(rules=rules, tables=range(1), seed=SEED), scripts)
    return scripts[seat].heard


@given(any_rules, st.integers(0, 8), st.builds(random.Random, st.integers()))
def test_redrawing_the_hidden_cards_changes_no_byte(rules, turns, rng):
    seat, round = rng.randrange(rules.players), Round(rules, deal(rules, SEED, rng.randrange(999)))
    for _ in range(turns):
        play_random_turn(round, rng)
    real = heard(rules, round.deal, round.turns, seat)
    other = heard(rules, redraw(rules, round, seat, rng), round.turns, seat)

    # Up to the request for the next card, which earlier seats have already answered differently.
    before = [message for message in real if message[0] <= turns]
    assert len(before) >= turns + 2
    assert other[: len(before)] == before
    assert not any(SEED[:8] in message for _, message in real)
