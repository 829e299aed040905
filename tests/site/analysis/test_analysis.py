import json
import random

import numpy as np
import pytest

from bullring import view_of
from bullring.engine import Deal, Game, Rules, cheapest_row, heads_in, row_for
from bullring.replay import GameRecord
from bullring.sim import Boards
from bullring_site.analysis import estimates
from bullring_site.analysis.causes import main_cause
from bullring_site.analysis.decisions import decisions
from bullring_site.analysis.estimates import ROUNDS_STUDIED, analyse_round, judge
from bullring_site.analysis.trials import Trial, saving_in_crude_play
from tests.site.viewer.games import fault, first_row_choice, header_for, play


def scripted(own, rival, take=cheapest_row):
    """Play these cards in order, on rows that start with 11, 101, 102 and 103."""
    game = Game(Rules(players=2, rounds=1))
    round = game.start_round(Deal((11, 101, 102, 103), (own, rival)))
    for cards in zip(own, rival, strict=True):
        round.play(cards, None if round.chooser(cards) is None else take(round.rows))
    return GameRecord(0, game)


def game_of(rules, rounds):
    game = Game(rules)
    for recorded in rounds:
        round = game.start_round(recorded.deal)
        for turn in recorded.turns:
            round.play(*turn)
    return game


def redrawn(record, seat, turn, rng):
    """Change all that the seat does not know as it picks its card in a turn of the last round."""
    *earlier, last = record.game.rounds
    game = game_of(record.game.rules, earlier)
    shown = [cards for cards, _ in last.turns[:turn]]
    known = {*last.deal.rows, *last.deal.hands[seat], *(card for cards in shown for card in cards)}
    unseen = [card for card in game.rules.cards if card not in known]
    rng.shuffle(unseen)
    hands = [
        hand if holder == seat else [*(cards[holder] for cards in shown), *unseen[holder::4]][:10]
        for holder, hand in enumerate(last.deal.hands)
    ]
    round = game.start_round(Deal(last.deal.rows, hands))
    for moves in last.turns[:turn]:
        round.play(*moves)
    while not round.is_over:
        cards = [rng.choice(hand) for hand in round.hands]
        if len(round.turns) == turn:
            cards[seat] = last.turns[turn].cards[seat]
        round.play(cards, None if round.chooser(cards) is None else rng.randrange(4))
    return GameRecord(0, game)


def trial(now, later=0, rival=0, cards=None):
    """Make a trial of the played option and the best one, from `[option, deal]` or `[option]`."""
    now = np.array(now, float).reshape(2, -1)
    later, rival = (np.zeros_like(now) + np.reshape(each, (-1, 1)) for each in (later, rival))
    return Trial(cards, now, later, rival)


def test_a_needless_sixth_card_is_a_blunder_and_says_why():
    record = scripted((22, 44, 56, 2, 3, 4, 5, 6, 7, 8), (33, 55, *range(60, 68)))
    third = analyse_round(record, 0, 0)[2]
    assert third["options"][third["played"]] == 56
    assert third["blunder"] is True
    expected = {"cause": "sixth", "row": 0, "chance": 1, "row_heads": 27}
    assert third["why"].items() >= expected.items()


def test_taking_a_far_dearer_row_is_a_blunder_and_says_why():
    own, rival = (22, 44, 2, 3, 4, 5, 6, 7, 8, 9), (33, 55, 104, *range(12, 19))
    choice = analyse_round(scripted(own, rival, take=lambda rows: 0), 0, 0)[3]
    assert choice["at_row_choice"] is True
    assert choice["why"].items() >= {"cause": "row", "row_heads": 27, "best_row_heads": 1}.items()


@pytest.mark.parametrize("turn", [0, 4, 8])
def test_it_uses_only_what_the_seat_knew(turn):
    record = play(header_for(rounds=2))
    other = redrawn(record, 2, turn, random.Random(turn))
    assert other.game.rounds[1].turns[turn] != record.game.rounds[1].turns[turn]

    def so_far(game):
        verdicts = analyse_round(game, 1, 2)
        return [each for each in verdicts if (each["turn"], each["at_row_choice"]) <= (turn, False)]

    assert so_far(other) == so_far(record)


def test_it_studies_the_rivals_in_the_last_few_rounds_only():
    header = header_for(rounds=ROUNDS_STUDIED + 2)
    rounds = play(header).game.rounds
    # Here the rivals always play their lowest card.
    telling = play(header, faults=[fault(seat, 0, 0) for seat in (1, 2, 3)]).game.rounds

    def last_analysis(rounds):
        return analyse_round(GameRecord(0, game_of(header.rules, rounds)), len(rounds) - 1, 0)

    original = last_analysis(rounds)
    assert last_analysis([telling[0], *rounds[1:]]) == original
    assert last_analysis([rounds[0], *telling[1:-1], rounds[-1]]) != original


@pytest.mark.parametrize(
    "rules",
    [
        {"players": 2, "deck": "tactics"},
        {"players": 4},
        {"players": 6, "automatic_rows": True},
        {"players": 10},
    ],
    ids=str,
)
def test_every_verdict_agrees_with_its_costs_and_its_table(rules):
    record = play(header_for(rounds=3, **rules))
    for round in range(3):
        verdicts = json.loads(json.dumps(analyse_round(record, round, 1), allow_nan=False))
        for (view, played), verdict in zip(decisions(record, round, 1), verdicts, strict=True):
            costs, why = verdict["costs"], verdict["why"] or {"cause": None}
            assert verdict["options"][verdict["played"]] == played
            assert costs[verdict["best"]] == pytest.approx(min(costs), abs=0.011)
            assert verdict["gap"] == pytest.approx(costs[verdict["played"]] - min(costs), abs=0.021)
            assert min(costs) >= 0
            if "now" in why:
                parts = why["now"] + why["later"] + why["spared"]
                assert parts == pytest.approx(verdict["gap"], abs=0.16)
            assert why["cause"] or not verdict["blunder"]
            if why["cause"] == "low":
                assert row_for(played, view.rows) is None
                assert why["row_heads"] == min(map(heads_in, view.rows))


def test_noise_does_not_make_the_best_of_many_equal_options_look_better(monkeypatch):
    noise = np.random.default_rng(1)

    def equal_options(rivals, view, options, deals, rng):
        now = noise.poisson(9, (len(options), deals)).astype(float)
        return Trial(np.zeros((1, *now.shape)), now, 0 * now, 0 * now)

    monkeypatch.setattr(estimates, "try_options", equal_options)
    record = play(header_for(rounds=5, automatic_rows=True))
    gaps = [each["gap"] for round in range(5) for each in analyse_round(record, round, 0)]
    # The least of a survey's costs alone would give over 0.3.
    assert np.mean(gaps) < 0.2


@pytest.fixture
def view():
    """Seat 1 of three is to play. Row 3 has four cards and 7 heads, and row 1 is the cheapest."""
    game = Game(Rules(players=3))
    hands = [(first, *range(rest, rest + 9)) for first, rest in ((61, 1), (62, 11), (65, 21))]
    game.start_round(Deal((40, 50, 60, 99), hands)).play([61, 62, 65])
    return view_of(game, 0)


def verdict_on(view, pair, crude_saving=10):
    return judge(view, pair, lambda: crude_saving)


def test_a_large_gap_within_its_error_is_no_blunder(view):
    verdict = verdict_on(view, trial([[30, 0, 0, 0], [0, 0, 0, 0]]))
    assert verdict["gap"] == 7.5
    assert verdict["blunder"] is False
    assert verdict["why"] is None


def test_a_sacrifice_that_costs_the_rivals_more_is_no_loss(view):
    assert verdict_on(view, trial([5, 1], rival=[9, 3]))["gap"] == 0


def test_a_blunder_must_cost_the_seat_heads_of_its_own(view):
    assert verdict_on(view, trial([2, 1], rival=[0, 8]))["blunder"] is False
    assert verdict_on(view, trial([4, 1], rival=[0, 8]))["blunder"] is True


def test_advice_that_needs_expert_play_is_explained_but_marks_no_blunder(view):
    verdict = verdict_on(view, trial([0, 0], later=[9, 1]), crude_saving=1)
    assert verdict["blunder"] is False
    assert verdict["why"]["cause"] == "kept"


def test_putting_off_a_card_that_will_take_the_row_anyway_saves_little():
    # The 56 takes 27 heads now or later: another row ends in 57, so no rival can come first.
    own, rival = (22, 44, 56, 2, *range(58, 64)), (33, 55, *range(12, 20))
    game = Game(Rules(players=2))
    round = game.start_round(Deal((11, 57, 102, 103), (own, rival)))
    round.play([22, 33])
    round.play([44, 55])
    view = view_of(game, 0)
    played, best = view.hand.index(56), view.hand.index(58)
    assert saving_in_crude_play(view, played, best, np.random.default_rng(1)) < 5


def trial_of_cards(view, played, best, rivals_cards):
    cards = np.array([[[own, *each] for each in rivals_cards] for own in (played, best)])
    now = [Boards.of([view.rows]).tile(len(rivals_cards)).play(each.T)[0] for each in cards]
    return trial(now, cards=cards.transpose(2, 0, 1))


def test_the_chance_and_heads_of_a_sixth_card_count_the_rivals_cards_before_it(view):
    rivals_cards = [(66, 100), (70, 100), (66, 70), (100, 101), (41, 42)]
    why = main_cause(view, trial_of_cards(view, 80, 51, rivals_cards))
    # The row holds 7 heads, and then the 66 adds five or the 70 three.
    assert why == {"cause": "sixth", "row": 2, "chance": 0.4, "row_heads": 11, "best_heads": 0}


def test_a_low_card_takes_a_row_only_if_no_rival_goes_lower(view):
    rivals_cards = [(100, 101), (31, 100), (41, 42), (10, 100)]
    why = main_cause(view, trial_of_cards(view, 30, 51, rivals_cards))
    assert why == {"cause": "low", "chance": 0.75, "row_heads": 3, "best_heads": 0}


def test_the_main_part_of_the_gap_is_named(view):
    later = main_cause(view, trial([2, 1], later=[9, 5], rival=[4, 6]))
    parts = {"now": 1, "later": 4, "spared": 2}
    assert later == {"cause": "kept", "heads": 9, "best_heads": 5, **parts}
    assert main_cause(view, trial([0, 2], later=[9, 3]))["now"] == -2
    rivals = main_cause(view, trial([2, 1], later=[6, 5], rival=[4, 6]))
    parts = {"now": 1, "later": 1, "spared": 2}
    assert rivals == {"cause": "rivals", "heads": 4, "best_heads": 6, **parts}
    view.revealed = 1, 70, 80
    assert main_cause(view, trial([6, 3], later=[9, 5]))["cause"] == "row"
    assert main_cause(view, trial([3, 3], later=[9, 5]))["cause"] == "board"


def test_row_choices_are_analysed():
    record = play(header_for(rounds=1))
    seat, turn = first_row_choice(record)
    choice = next(each for each in analyse_round(record, 0, seat) if each["at_row_choice"])
    assert choice["turn"] == turn
    assert choice["options"] == [0, 1, 2, 3]
    assert choice["played"] == record.game.rounds[0].turns[turn].row_choice


def test_the_referees_moves_are_not_held_against_a_bot():
    record = play(header_for(rounds=2), faults=[fault(1, 0, 3)])
    assert {each.view.turn for each in decisions(record, 0, 1)} == {0, 1, 2}
    assert list(decisions(record, 1, 1)) == []
    assert next(decisions(record, 1, 0)).view.totals == tuple(record.game.rounds[0].heads)
