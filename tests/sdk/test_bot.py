"""The Bot API, through the real server, sandbox and referee."""

import json

import pytest

from bullring.engine import Rules
from bullring_referee.bundles import Bundle
from tests.support.bots import LOWEST, faults, source


def notes(outcome):
    return [json.loads(line) for line in outcome.seats[0].notes.splitlines()]


def test_load_runs_once_and_each_table_has_its_own_instance(arena):
    bot = source("""
        loads = 0
        def load(self):
            self.loads += 1
        def __init__(self):
            self.tables = set()
            self.players = self.rules.players
        def choose_card(self, view):
            self.tables.add(view.table)
            self.note(f"{self.loads} {self.players} {self.tables}")
            return view.hand[0]
    """)
    said = notes(arena.play(bot))
    assert {(n["table"], n["text"]) for n in said} == {(t, f"1 3 {{{t}}}") for t in range(3)}
    assert [(n["round"], n["turn"]) for n in said if n["table"] == 0] == [
        (round, turn) for round in range(2) for turn in range(10)
    ]


def test_one_method_can_decide_the_whole_batch_with_numpy(arena):
    bot = source(
        """
        @classmethod
        def choose_cards(cls, views, bots):
            bots[0].note(len(views))
            return np.array([view.hand for view in views], dtype=np.uint8).max(axis=1)
        def choose_row(self, view):
            return np.int64(2)
        """,
        above="import numpy as np",
    )
    outcome = arena.play(bot, tables=5)
    assert faults(outcome) == [[]] * 5
    assert {note["text"] for note in notes(outcome)} == {"5"}
    round = outcome.games[4].game.rounds[0]
    assert [turn.cards[0] for turn in round.turns] == sorted(round.deal.hands[0], reverse=True)


def test_hooks_see_the_last_turn_and_the_result(arena):
    bot = source("""
        def choose_card(self, view):
            return view.hand[0]
        def round_ended(self, view):
            print("round", view.round, len(view.history), view.hand, list(view.heads))
        def game_ended(self, view):
            print("game", list(view.totals))
    """)
    outcome = arena.play(bot, tables=1)
    game = outcome.games[0].game
    assert outcome.seats[0].log.splitlines() == [
        f"round 0 10 () {game.rounds[0].heads}",
        f"round 1 10 () {game.rounds[1].heads}",
        f"game {game.totals}",
    ]


def test_an_exception_costs_one_table_and_its_traceback_is_logged(arena):
    bot = source("""
        def choose_card(self, view):
            return view.hand[0] // (view.table != 1 or view.turn != 4)
    """)
    outcome = arena.play(bot)
    assert faults(outcome) == [[], [(0, "exception", 0, 4)], []]
    seat = outcome.seats[0]
    assert seat.problem.startswith("Game 2, round 1, turn 5: the bot raised ZeroDivisionError")
    assert 'bot.py", line 7, in choose_card' in seat.log
    assert "_server" not in seat.log


def test_an_exception_in_a_hook_is_charged_at_that_tables_next_move(arena):
    bot = source(LOWEST + "def round_ended(self, view):\n    assert view.table != 2")
    assert faults(arena.play(bot)) == [[], [], [(0, "exception", 1, 0)]]


def test_the_rng_depends_on_the_position_and_not_on_earlier_draws(arena):
    def draws(wasted):
        bot = source(f"""
            def choose_card(self, view):
                self.note(self.rng.random())
                self.rng.randbytes({wasted})
                return view.hand[0]
        """)
        return [note["text"] for note in notes(arena.play(bot))]

    first = draws(0)
    assert len(set(first)) == 60
    assert draws(100) == first


def test_a_bot_that_thinks_until_time_left_runs_out_never_faults(arena):
    bot = source("""
        def choose_card(self, view):
            self.note(self.time_left())
            while self.time_left():
                pass
            return view.hand[0]
    """)
    outcome = arena.play(bot, rules=Rules(players=2, rounds=1), tables=4)
    assert faults(outcome) == [[]] * 4
    assert 0 < max(float(note["text"]) for note in notes(outcome)) < 0.02


def test_a_bot_may_use_the_apis_names_for_things_of_its_own(arena):
    bot = source("""
        def __init__(self):
            self.rng = "mine"
        def choose_card(self, view):
            assert self.rng == "mine"
            return view.hand[0]
    """)
    assert faults(arena.play(bot)) == [[]] * 3


def test_a_misspelt_hook_is_pointed_out(arena):
    bot = source(LOWEST + "def choose_rows(self, view): return 0\ndef choose_well(self): pass")
    assert arena.play(bot, tables=1).seats[0].log == (
        "Warning: the referee never calls choose_rows. Did you mean choose_row?\n"
    )


USES_HELPER = "def choose_card(self, view):\n    return pick(view.hand)"
HELPER = "pick = max"
LAYOUTS = {
    "helper beside it": {"bot.py": source(USES_HELPER, "from util import *"), "util.py": HELPER},
    "relative import": {"bot.py": source(USES_HELPER, "from .util import *"), "util.py": HELPER},
    "folder named bot": {
        "bot.py": source(USES_HELPER, "from bot.util import *"),
        "bot/util.py": HELPER,
    },
    "package named bot": {
        "bot.py": source(USES_HELPER, "from bot.util import *"),
        "bot/__init__.py": "",
        "bot/util.py": HELPER,
    },
    "entry in a package": {
        "bot.toml": 'entry = "mine.player:Mine"',
        "mine/player.py": source(USES_HELPER, "from .util import *"),
        "mine/util.py": HELPER,
    },
    "a data file and parameters": {
        "bot.py": source(
            "def choose_card(self, view):\n"
            "    return view.hand[int(open('index.txt').read()) + self.parameters['shift']]"
        ),
        "index.txt": "-5",
        "bot.toml": "[parameters]\nshift = 4",
    },
    "a file named like a standard module": {
        "bot.py": source(USES_HELPER, HELPER),
        "queue.py": "raise SystemExit",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_bots_of_several_files_load(arena, layout):
    bundle = Bundle({path: text.encode() for path, text in LAYOUTS[layout].items()})
    outcome = arena.play(bundle, tables=1)
    assert outcome.seats[0].log == ""
    round = outcome.games[0].game.rounds[0]
    assert round.turns[0].cards[0] == max(round.deal.hands[0])


@pytest.mark.parametrize(
    ("bot", "told"),
    [
        ("x = 1", "bot.py has no class that extends bullring.Bot"),
        (source("def chose_card(self, view): pass"), "needs a method `choose_card(self, view)`"),
        (source(LOWEST, "class Other(Bot): pass"), "several bots (Mine, Other)"),
        (source(LOWEST, "import torch"), "No module named 'torch'"),
        (source(LOWEST, "def oops(:"), "SyntaxError"),
        (source(LOWEST + "def __init__(self):\n    1 / 0"), "ZeroDivisionError"),
    ],
    ids=["no class", "no method", "two classes", "library", "syntax", "init"],
)
def test_a_bot_that_cannot_start_is_told_why(arena, bot, told):
    outcome = arena.play(bot, tables=1)
    assert faults(outcome) == [[(0, "start_failed", 0, 0)]]
    assert told in outcome.seats[0].log
