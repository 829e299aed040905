import dataclasses
import itertools
import random

import numpy as np
import pytest

from bullring import Rules, view_of
from bullring._moment import Moment
from bullring.engine import Deck, Game, deal
from bullring.sim import Boards
from bullring_referee.house.minotaur import inference, second_turn
from bullring_referee.house.minotaur.beliefs import Beliefs
from bullring_referee.house.minotaur.bot import Minotaur
from bullring_referee.house.minotaur.guesses import guess_cards
from bullring_referee.house.minotaur.model import KINDS, Model, load_model
from bullring_referee.house.minotaur.positions import SLOTS
from bullring_referee.house.minotaur.rivals import Rivals
from bullring_referee.house.minotaur.search import Search
from tests.support.playouts import SEED, random_game

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def minotaur(rules, seat, seconds=0.017):
    """Return a bot whose clock stands still."""
    bot = Minotaur.__new__(Minotaur)
    bot.rules, bot.seat = rules, seat
    bot._moment = Moment((0,), lambda: 0, seconds)
    bot.__init__()
    return bot


def turns(rules, choose):
    """Yield the game and the cards before each turn, and the game and None after each round."""
    game = Game(rules)
    while not game.is_over:
        round = game.start_round(deal(rules, SEED, 0, len(game.rounds)))
        while not round.is_over:
            cards = [choose(view_of(game, seat)) for seat in range(rules.players)]
            yield game, cards
            round.play(cards, None if round.chooser(cards) is None else 0)
        yield game, None


def beliefs_of_seat_0(rules, choose):
    rivals = Rivals(load_model(), rules, 0)
    for game, cards in turns(rules, choose):
        view = view_of(game, 0)
        if cards is None:
            rivals.study(view)
        else:
            rivals.watch(view)
            yield game, cards, rivals.beliefs(view)


def test_inference_agrees_with_going_through_every_hand():
    appeal = np.array([0, 2.5, -1, 4, 1, -3], np.float32)
    shares = np.array([0.1, 0.3, 0.1, 0.2, 0.1, 0.2], np.float32)
    speeds, played, kept = np.exp(appeal), np.zeros(6), np.zeros(6)
    for hand in map(list, itertools.product(range(6), repeat=3)):
        chance = shares[hand].prod() * speeds[hand[0]] / speeds[hand].sum()
        played[hand[0]] += 3 * chance
        kept[hand[1]] += chance * (hand[0] == 4)

    assert inference.next_card(shares[None, None], appeal[None], 3)[0, 0] == pytest.approx(
        played, abs=0.015
    )
    after, likelihood = inference.after_playing(shares, appeal, np.array(4, np.uint8), 3)
    assert likelihood == pytest.approx(played[4], rel=0.06)
    assert inference.normalised(after) == pytest.approx(kept / kept.sum(), abs=0.01)


def test_it_infers_the_hands_of_good_players_better_than_an_even_guess():
    rules = Rules(rounds=8)
    players = [minotaur(rules, seat, seconds=0) for seat in range(4)]
    held, played = [], []
    for game, cards, beliefs in beliefs_of_seat_0(rules, lambda v: players[v.seat].choose_card(v)):
        view = view_of(game, 0)
        even = Beliefs.even(view)
        for rival, hand in enumerate(game.rounds[-1].hands[1:]):
            card = cards[rival + 1]
            played.append(beliefs.next_card[rival, 0, card] / even.next_card[rival, 0, card])
            if view.turn >= 4:
                held += list(beliefs.held[rival, 0, list(hand)] / even.held[rival, 0, list(hand)])
    assert np.log(held).mean() > 0.08
    assert np.log(played).mean() > 0.15


def test_it_tells_the_kinds_apart_and_sees_what_a_rival_cannot_hold():
    rng = random.Random(0)
    habits = [min, max, min, *[rng.choice] * 3]
    rules = Rules(players=6, rounds=3)
    for game, _, beliefs in beliefs_of_seat_0(rules, lambda view: habits[view.seat](view.hand)):
        view = view_of(game, 0)
        if view.round == 2 and view.turn == 5:
            chances = dict(zip(KINDS, beliefs.kinds, strict=True))
            higher_cards = beliefs.held[0, 0, view.history[-1].cards[1] + 8 :].sum()
    assert chances["highest"][0] > 0.5
    assert chances["lowest"][1] > 0.9
    assert (chances["random"] + chances["loose"])[2:].mean() > 0.7
    assert higher_cards < 0.2


@pytest.mark.parametrize("deck", Deck)
@pytest.mark.parametrize("players", [2, 4, 10])
def test_beliefs_stay_sound_when_rivals_change_their_ways(players, deck):
    def choose(view):
        return (min if view.round < 2 else max)(view.hand)

    rules, rng = Rules(players=players, deck=deck, rounds=3), np.random.default_rng(0)
    for game, _, beliefs in beliefs_of_seat_0(rules, choose):
        view = view_of(game, 0)
        assert beliefs.held.sum(axis=2) == pytest.approx(len(view.hand), rel=1e-3)
        assert beliefs.next_card.sum(axis=2) == pytest.approx(1, rel=1e-3)
        for cards in guess_cards(beliefs.next_card[:, 0], 20, rng).T:
            assert len({*cards} & {*view.unseen}) == players - 1


def test_guesses_keep_the_chances_of_cards_that_every_rival_is_after():
    chances = np.zeros((3, SLOTS), np.float32)
    chances[:, 1:3], chances[:, 3:33] = 0.2, 0.02
    cards = guess_cards(chances, 2000, np.random.default_rng(0))
    assert (cards == 1).mean(axis=1) == pytest.approx(0.2, abs=0.03)


def test_a_fresh_bot_catches_up_with_a_round():
    rules = Rules(rounds=1)
    for game, _, beliefs in beliefs_of_seat_0(rules, lambda view: view.hand[0]):
        fresh, view = Rivals(load_model(), rules, 0), view_of(game, 0)
        fresh.watch(view)
        assert np.array_equal(fresh.beliefs(view).next_card, beliefs.next_card)


def test_a_second_turn_corrects_the_network_towards_what_really_follows():
    # In a duel with every card in play, the rival's two cards are known, and then its last.
    rules, rng = Rules(players=2, deck=Deck.TACTICS, rounds=6), np.random.default_rng(0)
    errors, corrected = [], []
    for game, _, beliefs in beliefs_of_seat_0(rules, lambda view: view.hand[view.turn % 2 - 1]):
        view = view_of(game, 0)
        if view.turn == 8:
            rival_plays = np.zeros_like(beliefs.next_card)
            rival_plays[0, 0, view.unseen[0]] = 1
            search = Search(load_model(), view, dataclasses.replace(beliefs, next_card=rival_plays))
            outlook = search.look_ahead(view.hand[:1], 1, rng)
            boards = Boards.of([view.rows])
            boards.play([[view.hand[0]], [view.unseen[0]]])
            own, theirs = boards.play([[view.hand[1]], [view.unseen[1]]])[:, 0]
            errors.append((outlook.own_later - outlook.rivals_later).item() - (own - theirs))
            corrected.append(errors[-1] + search.second_turn(view.hand[:1], 3, rng).item())
    assert np.abs(errors).max() > 0.1
    assert corrected == pytest.approx(second_turn.PRICE_SHARE * np.array(errors), abs=0.01)


@pytest.mark.parametrize("deck", Deck)
@pytest.mark.parametrize("players", [2, 10])
def test_a_second_turn_is_sound_at_any_table(players, deck):
    rules, rng = Rules(players=players, deck=deck, rounds=1), np.random.default_rng(0)
    for game, _, beliefs in beliefs_of_seat_0(rules, lambda view: view.hand[-1]):
        view = view_of(game, 0)
        if len(view.hand) > 1:
            found = Search(load_model(), view, beliefs).second_turn(view.hand[:2], 3, rng)
            assert np.abs(found).max() < 15


def test_its_work_grows_with_the_limit_up_to_200_ms_and_ignores_small_delays(monkeypatch):
    shown = []
    price_cards = Model.price_cards

    def counted(self, positions):
        shown.append(positions.hand.size)
        return price_cards(self, positions)

    def work(limit, late=0.0):
        shown.clear()
        for game, _ in itertools.islice(turns(Rules(), lambda view: view.hand[0]), 0, 9, 2):
            bot = minotaur(game.rules, 0, 0.85 * limit)
            bot._moment = Moment((0,), lambda: late, 0.85 * limit)
            assert bot.choose_card(view_of(game, 0)) in game.rounds[-1].hands[0]
        return sum(shown)

    monkeypatch.setattr(Model, "price_cards", counted)
    assert work(0.001) < work(0.01) < work(0.02) < work(0.05) < work(0.2) == work(1)
    assert work(0.02, late=0.007) == work(0.02)
    assert work(0.02, late=0.02) == work(0.001)


@pytest.mark.parametrize(
    ("rules", "totals", "row"),
    [
        (Rules(), (10, 9, 9, 9), 0),
        (Rules(rounds=2), (60, 59, 9, 9), 0),
        (Rules(), (60, 59, 9, 9), 1),
        (Rules(rounds=1), (60, 59, 9, 9), 1),
    ],
)
def test_at_the_end_it_pays_heads_for_a_place(rules, totals, row):
    # Row 0 costs seat 0 one head. Row 1 costs it four, but sends seat 1 to a full row of seven.
    view = dataclasses.replace(
        view_of(random_game(Rules(rounds=1)), 0),
        rules=rules,
        turn=9,
        rows=((8,), (31, 32, 34, 36), (77, 90), (13, 14, 16, 20, 21)),
        revealed=(1, 37, 91, 92),
        totals=totals,
    )
    bot = minotaur(rules, 0, seconds=0)
    assert bot.choose_row(view) == row
