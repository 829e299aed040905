"""What each kit's library does for a bot, in the sandbox and under the default limits."""

import contextlib
import json

import grpc
import pytest

from bullring.engine import Deck, Rules
from bullring.v1 import player_pb2 as pb
from bullring.v1.player_pb2_grpc import PlayerServiceStub
from bullring_referee import runtimes
from tests.referee.sandbox.harness import Log, until
from tests.support.bots import faults


def notes(outcome):
    assert not outcome.seats[0].problem, outcome.seats[0].log
    return [json.loads(line) for line in outcome.seats[0].notes.splitlines()]


def test_a_bot_sees_and_notes_what_a_python_bot_does(kits, language):
    for rules in Rules(players=3, target=30), Rules(players=5, rounds=2, deck=Deck.TACTICS):
        expected, found = (
            notes(kits.play(kits.probe(each), rules=rules)) for each in ("python", language)
        )
        assert any(note["at_row_choice"] for note in expected)
        assert found == expected


def test_an_exception_costs_only_its_table(kits, language):
    outcome = kits.play(kits.probe(language, "throw"))
    assert faults(outcome) == [[], [(0, "exception", 0, 2)], []]
    assert "Game 2, round 1, turn 3" in outcome.seats[0].log
    assert "no idea" in outcome.seats[0].problem


def test_randomness_repeats_with_the_match_and_differs_between_decisions(kits, language):
    first, second = (notes(kits.play(kits.probe(language, "rng"))) for _ in range(2))
    assert first == second
    assert len({note["text"] for note in first}) == 60


def test_a_bot_can_think_until_its_time_is_up(kits, language):
    outcome = kits.play(kits.probe(language, "think"), tables=1, rules=Rules(players=2, rounds=4))
    assert faults(outcome) == [[]], outcome.seats[0].problem


def test_unknown_rules_are_refused(kits, language):
    known = {
        "players": 4,
        "deck": pb.DECK_CLASSIC,
        "row_choice": pb.ROW_CHOICE_PLAYER,
        "target": 66,
    }
    changes = [{"extensions": ["jokers"]}, {"deck": 9}, {"row_choice": 9}, {"target": None}]
    bot = kits.probe(language)
    with contextlib.closing(bot.launcher.start(bot.program, Log())) as guest:
        options = [("grpc.default_authority", "localhost"), ("grpc.use_local_subchannel_pool", 1)]
        with grpc.insecure_channel(until(guest.address), options) as channel:
            start = PlayerServiceStub(channel).StartMatch
            start(pb.StartMatchRequest(rules=known, tables=[0]), wait_for_ready=True)
            for change in changes:
                with pytest.raises(grpc.RpcError, match=r"(?s)FAILED_PRECONDITION.*unknown"):
                    start(pb.StartMatchRequest(rules=known | change, tables=[0]))


def test_a_missing_library_is_named(kits, language):
    strategy = {
        "javascript": 'require("cowbell");',
        "cpp": "#include <cowbell>",
        "java": "import cowbell.Ring; class MyBot {}",
    }
    outcome = kits.play(kits.kit(language, strategy[language]), tables=1)
    assert " cowbell," in runtimes.missing_library(outcome.seats[0].log)
