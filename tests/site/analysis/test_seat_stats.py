"""Counting heads, sampling rounds and averaging losses, which the command and the site share."""

from collections import Counter

import pytest

from bullring.engine import heads_in, placements
from bullring.replay import FaultKind
from bullring_site.analysis.head_counts import count_heads
from bullring_site.analysis.losses import RoundLoss, RoundSample, SampledRound, loss_in
from bullring_site.analysis.seat_stats import SeatStats
from tests.site.viewer.games import fault, first_row_choice, header_for, play


def takes_in(record):
    """Yield each row that was taken, as the engine tells it: turn, seat, cause, heads, filler."""
    for round in record.game.rounds:
        rows = [[card] for card in round.deal.rows]
        owners = {card: seat for seat, hand in enumerate(round.deal.hands) for card in hand}
        for turn, (cards, row_choice) in enumerate(round.turns):
            for each in placements(rows, cards, row_choice):
                is_low = row_choice is not None and each.card == min(cards)
                if each.taken:
                    cause = "too_low" if is_low else "sixth_card"
                    filler = None if is_low else owners[each.taken[-1]]
                    yield turn, each.seat, cause, heads_in(each.taken), filler
                rows = each.rows_after


@pytest.mark.parametrize(
    "header", [header_for(2), header_for(4, automatic_rows=True), header_for(10, deck="tactics")]
)
def test_heads_are_counted_as_the_engine_takes_them(header):
    for table in range(10):
        record = play(header, table)
        expected = Counter()
        for turn, seat, cause, heads, filler in takes_in(record):
            expected.update({(seat, cause): heads, (seat, "turn", turn): heads})
            expected[seat, "filler", filler] += heads
        for seat, counts in enumerate(count_heads(record)):
            assert sum(counts.by_cause.values()) == record.game.totals[seat]
            assert counts.by_cause == {cause: expected[seat, cause] for cause in counts.by_cause}
            assert counts.by_turn == [expected[seat, "turn", turn] for turn in range(10)]
            fillers = range(header.rules.players)
            assert counts.by_filler == [expected[seat, "filler", each] for each in fillers]


def test_moves_after_a_forfeit_are_not_the_bots():
    record = play(header_for(rounds=6), faults=[fault(1, round=0, turn=3)])
    counts = count_heads(record)
    assert counts[1].own_turns == [1, 1, 1, 0, 0, 0, 0, 0, 0, 0]
    assert counts[1].by_cause["after_fault"] == record.game.totals[1] - sum(counts[1].by_turn)
    assert counts[1].by_turn[3:] == [0] * 7
    assert any(filler == 1 for *_, filler in takes_in(record))
    assert [each.by_filler[1] for each in counts] == [0, 0, 0, 0]

    sample = RoundSample(seat=1, size=10)
    sample.offer(0, record)
    [sampled] = sample.rounds
    assert loss_in(sampled, seat=1).share == pytest.approx(3 / 9)


def test_a_row_that_the_referee_chose_costs_the_bot_only_that_turn():
    header = header_for(rounds=2, lenient=True)
    seat, turn = first_row_choice(play(header))
    slip = fault(seat, 0, turn, kind=FaultKind.EXCEPTION, at_row_choice=True, forfeit=False)
    clean = count_heads(play(header))[seat]
    counts = count_heads(play(header, faults=[slip]))[seat]
    assert counts.by_cause["after_fault"] == clean.by_cause["too_low"] - counts.by_cause["too_low"]
    assert counts.by_cause["after_fault"] > 0
    assert counts.own_rounds == 1.9


def test_a_sample_is_bounded_and_drawn_from_all_games_alike_for_every_seat():
    record = play(header_for(rounds=2))
    samples = [RoundSample(seat, size=100) for seat in (0, 3)]
    for game in range(5000):
        for sample in samples:
            sample.offer(game, record)
    first, second = (sample.rounds for sample in samples)
    assert first == second
    assert len(first) == 100
    assert {each.game // 500 for each in first} == set(range(10))
    assert {each.round for each in first} == {0, 1}


def test_a_rounds_loss_is_the_sum_of_its_decisions():
    loss = loss_in(SampledRound(7, 1, play(header_for(rounds=2))), seat=2)
    assert loss.heads == pytest.approx(sum(each["gap"] for each in loss.decisions))
    assert {(each["game"], each["round"]) for each in loss.decisions} == {(7, 1)}
    assert loss.share == 1


def test_rounds_of_one_match_count_as_one_observation():
    def lost(*matches):
        stats = SeatStats(players=4)
        for heads in matches:
            stats.add_losses([RoundLoss(each, 1, []) for each in heads])
        return stats.heads_lost

    assert lost([]) is None
    assert lost([1, 2, 3]) == (2, None)
    # Student's t for two degrees of freedom is 4.303, and the matches' means are 9, 10 and 11.
    assert lost([9] * 50, [10] * 50, [11] * 50).interval == pytest.approx((7.516, 12.484), abs=1e-3)
    assert lost([0], [4]).interval[0] == 0


def test_a_round_that_was_cut_short_counts_for_its_share():
    stats = SeatStats(players=4)
    stats.add_losses([RoundLoss(3, 1, []), RoundLoss(1, 1 / 3, [])])
    assert stats.heads_lost.value == pytest.approx(3)
