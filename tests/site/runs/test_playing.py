"""Drafts in the real sandbox, from the files to what their author is shown."""

import pytest
from django.utils import timezone

from bullring_referee import house
from bullring_referee.bundles import Bundle
from bullring_referee.worker import cache_cleaning
from bullring_referee.worker.house_seats import in_process_house_bot
from bullring_site.entering.runs import start_comparison, start_game
from bullring_site.entering.uploads import upload
from bullring_site.jobs.bundles import DRAFTS_CACHED
from bullring_site.leagues.models import Season
from bullring_site.lessons.progress import progress_of
from bullring_site.runs.models import Run
from bullring_site.runs.reading import read_game
from bullring_site.upkeep import accounts
from tests.support.bots import LOWEST, source

TALKING = """
def choose_card(self, view):
    print("hand", len(view.hand))
    print("\\x1b[2J", file=sys.stderr)
    self.note(f"turn {view.turn}")
    return view.hand[0]
"""


def files(body, above="", name="bot.py"):
    return {name: source(body, above).encode()}


def line_of(text, content):
    return content[: content.index(text.encode())].count(b"\n") + 1


def test_a_game_shows_what_was_printed_and_noted_at_each_move(season, owner, real):
    run = real.finish(start_game(season, owner, files(TALKING, "print('hi')"), ["house:greedy"]))
    game = read_game(run, "draft")
    assert run.error is None
    assert game.header.bots == ("draft", *["house:greedy"] * 3)
    assert game.printed_at_start == "hi"
    printed = [(each["turn"], each["text"]) for each in game.prints]
    assert printed == [(turn, f"hand {10 - turn}\n\\x1b[2J") for turn in range(10)]
    noted = [(each["turn"], each["text"]) for each in game.notes]
    assert noted == [(turn, f"turn {turn}") for turn in range(10)]


def test_the_same_deal_is_played_again_after_an_edit(season, owner, real):
    def played(body, **options):
        run = real.finish(start_game(season, owner, files(body), **options))
        return run, read_game(run, "").record.game.rounds[0]

    first, first_round = played(LOWEST)
    _, quiet_edit = played(TALKING, same_deal_as=first)
    _, real_edit = played(LOWEST.replace("[0]", "[-1]"), same_deal_as=first)
    _, fresh = played(LOWEST)
    assert quiet_edit.turns == first_round.turns
    assert real_edit.deal == first_round.deal
    assert real_edit.turns != first_round.turns
    assert fresh.deal != first_round.deal


def test_an_exception_has_its_file_line_and_position(season, owner, real):
    body = "def choose_card(self, view):\n    return pick(view)"
    helper = b"def pick(view):\n    return view.hand[3]\n"
    draft = files(body, "from helper import pick", "mine/bot.py") | {"mine/helper.py": helper}
    run = real.finish(start_game(season, owner, draft))
    error = run.error
    assert (error.stage, error.file, error.line) == ("play", "mine/helper.py", 2)
    assert (error.round, error.turn) == (0, 7)
    assert error.message.startswith("The bot raised IndexError")
    assert "return pick(view)" in error.details
    assert read_game(run, "").record.faults[0].turn == 7


@pytest.mark.parametrize("slip", ["def broken(:", "import cowbell"])
def test_a_draft_that_cannot_start_has_its_line_and_no_game(season, owner, real, slip):
    draft = files(LOWEST, slip, "my bot.py")
    run = real.finish(start_game(season, owner, draft))
    assert (run.error.file, run.error.line) == ("my bot.py", line_of(slip, draft["my bot.py"]))
    assert run.error.turn is None
    assert not run.has_game


def test_a_failed_build_has_the_compilers_line(season, owner, real):
    manifest = b"""build = "echo 'bot.c:2:1: error: no' && false"\nrun = "./bot"\n"""
    run = real.finish(start_game(season, owner, {"bot.toml": manifest, "bot.c": b"\n?\n"}))
    assert (run.error.stage, run.error.file, run.error.line) == ("build", "bot.c", 2)


def test_a_draft_that_never_answers_is_stopped_at_its_position(season, owner, real):
    Season.objects.update(decision_seconds=0.005)
    body = "def choose_card(self, view):\n    print('stuck')\n    while True: pass"
    run = real.finish(start_game(season, owner, files(body)))
    assert (run.error.stage, run.error.turn) == ("play", 0)
    assert "time" in run.error.message
    assert [each["text"] for each in read_game(run, "").prints] == ["stuck"]


def test_a_comparison_plays_until_its_verdict_and_wins_the_lesson(season, owner, real):
    draft = dict(house.house_bundle("greedy").files)
    run = real.finish(start_comparison(season, owner, draft, "house:random"))
    assert run.opponent_names == ["house:random", "house:greedy", "house:greedy"]
    assert run.verdict == "better"
    assert run.evidence.interval[0] > 0
    assert not run.has_game
    won = [step.lesson.opponent for step in progress_of(season, owner.pk) if step.is_won]
    assert won == ["house:random"]


def test_a_comparison_ends_at_a_forfeit_and_shows_that_game(season, owner, real):
    body = "def choose_card(self, view):\n    return view.hand[20 * (view.table == 1)]"
    run = real.finish(start_comparison(season, owner, files(body), "house:random"))
    assert run.verdict == "undecided"
    assert run.error.file == "bot.py"
    game = read_game(run, "")
    assert game.record.table == 1
    assert game.record.forfeited == {0}


def test_only_the_workers_own_house_bots_play_outside_the_sandbox():
    for name in "random", "matador", "minotaur":
        assert in_process_house_bot(house.house_bundle(name).digest)
    assert in_process_house_bot(Bundle(files(LOWEST)).digest) is None


def test_a_worker_forgets_a_deleted_accounts_code_and_old_drafts(
    season, owner, outsider, real, monkeypatch
):
    erased = upload(season, owner, "mine", "bot.py", source(LOWEST, "# erased").encode())
    kept = upload(season, outsider, "theirs", "bot.py", source(LOWEST, "# kept").encode())
    real.drain()
    erased_draft = real.finish(start_game(season, owner, files(LOWEST, "# erased draft")))
    draft = real.finish(start_game(season, outsider, files(LOWEST)))
    real.clean()
    everything = {erased.digest, kept.digest, erased_draft.digest, draft.digest}
    assert real.cache.digests() == everything

    accounts.delete(owner)
    real.clean()
    assert real.cache.digests() == everything, "it asks only now and then"
    monkeypatch.setattr(cache_cleaning, "CLEAN_SECONDS", 0)
    with real.cache.using(erased.digest):
        real.clean()
    assert real.cache.digests() == {erased.digest, kept.digest, draft.digest}

    Run.objects.update(created_at=timezone.now() - DRAFTS_CACHED)
    real.clean()
    assert real.cache.digests() == {kept.digest}
