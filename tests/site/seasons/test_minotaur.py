"""house:minotaur plays wherever it is named, and nowhere else. Its games here are made up."""

from random import Random

import pytest
from django.urls import reverse

from bullring.engine import Rules
from bullring_referee import house
from bullring_referee.bundles import read_upload
from bullring_site.bots.house import sync_house_bots
from bullring_site.classroom.results import Results
from bullring_site.entering.challenges import start_challenge
from bullring_site.entering.comparisons import start_comparison
from bullring_site.entering.runs import start_game
from bullring_site.jobs.models import Job
from bullring_site.jobs.workers import current_fleet
from bullring_site.leagues.models import Season
from bullring_site.matches.sizing import games_for
from bullring_site.ratings.fitting import refit
from bullring_site.scheduler.batches import queue_batches
from bullring_site.scheduler.planning import queue_ladder_matches
from bullring_site.seasons import lifecycle, rulings
from bullring_site.seasons.finals_plan import plan_finals
from tests.site.seasons.test_house_bots import choose, players_of, seated
from tests.site.steps import CLUB, entrants, freeze, play_out, refusal, start_finals
from tests.site.support import (
    Api,
    FakeWorker,
    browser_of,
    enter,
    new_league,
    played,
    queue,
    source,
    submit,
)

BOSS = "house:minotaur"
USUAL = {"house:random", "house:greedy"}


@pytest.fixture
def site(site, monkeypatch):
    monkeypatch.setattr(house, "NAMES", ("random", "greedy", "minotaur"))


def make_it_a_bar(teacher):
    assert Api(teacher).send("put", f"{CLUB}/marking", {"bars": [BOSS]}).status_code == 200


def most_seats_at_a_table(season):
    return max(match.seats.filter(bot__name=BOSS).count() for match in season.matches.all())


def test_it_is_on_the_ladder_only_while_the_organiser_wishes(season, teacher):
    assert seated(season) == USUAL
    assert set(Api().get(CLUB).json()["house_bots"]) == USUAL
    submit(browser_of(teacher), f"{CLUB}/settings/", name="Renamed")
    assert seated(season) == USUAL

    submit(browser_of(teacher), f"{CLUB}/settings/", added_house_bots=[BOSS])
    Api(teacher).send("patch", CLUB, {"name": "Club"})
    sync_house_bots(season)
    assert seated(season) == {*USUAL, BOSS}
    lifecycle.archive_season(season, teacher)
    following = lifecycle.start_next_season(season, teacher, season.terms, keep_bots=True)
    assert seated(following) == {*USUAL, BOSS}

    assert set(choose(teacher, *USUAL).json()["house_bots"]) == USUAL
    assert seated(following) == USUAL


def test_a_restart_changes_nothing_and_a_release_changes_only_its_version(
    season, owner, worker, monkeypatch
):
    bot = enter(season, owner, worker).bot
    revision = Season.objects.get().revision
    sync_house_bots(season)
    assert Season.objects.get().revision == revision

    bundles = {name: house.house_bundle(name) for name in house.NAMES}
    bundles["minotaur"] = read_upload("bot.py", source())
    monkeypatch.setattr(house, "house_bundle", bundles.get)
    sync_house_bots(season)
    assert seated(season) == {*USUAL, "mine"}
    match = start_challenge(season, bot, owner, [BOSS])
    assert match.seats.get(bot__name=BOSS).entry.version.number == 2


def test_a_challenge_after_the_deadline_leaves_it_unrated(season, teacher, owner, worker):
    enter(season, owner, worker)
    freeze(season, teacher)
    browser = browser_of(owner)
    path = reverse("challenge", args=["club", "mine"])
    assert f"<option>{BOSS}</option>" in browser.get(path).text
    browser.post(path, {"opponents": [BOSS.upper(), "", ""]})
    [job] = worker.drain()
    assert job.bots.count(house.house_bundle("minotaur").digest) == 1
    refit(season)
    assert BOSS not in seated(season)
    assert Api().get(f"{CLUB}/standings").json()["items"] == []
    assert "off the ladder" in browser.get(f"{CLUB}/bots/{BOSS}/").text


@pytest.fixture
def wide(teacher, owner, worker):
    """A ladder with seven spare seats, and only house:random and the boss to fill them."""
    season = new_league("Club", organiser=teacher, rules=Rules(players=10, rounds=1))
    choose(teacher, BOSS)
    enter(season, owner, worker)
    return season


def test_on_the_ladder_it_takes_one_seat_like_any_bot(wide):
    queue_ladder_matches(wide, current_fleet(), Random(1))
    assert most_seats_at_a_table(wide) == 1


def test_it_fills_no_seat_of_a_challenge_or_of_finals(wide, teacher, owner, monkeypatch):
    monkeypatch.setattr("bullring_site.entering.challenges.Random", lambda: Random(1))
    start_challenge(wide, owner.bots.get(), owner)
    assert players_of(wide) == {"mine", "house:random"}
    assert players_of(start_finals(wide, teacher)) == {"mine", "house:random"}
    assert "finals have started" in refusal(choose(teacher))


def test_it_fills_no_seat_of_a_comparison(wide, owner, worker):
    bot = enter(wide, owner, worker, variant=1).bot
    start_comparison(wide, bot, owner, 2, 1)
    queue_batches(wide, current_fleet(), Random(1))
    assert worker.claim().bots.count(house.house_bundle("minotaur").digest) == 1


@pytest.mark.parametrize("on_the_ladder", [[], [BOSS]])
def test_as_a_bar_it_plays_the_finals_and_stands_in_for_nobody(
    season, teacher, worker, on_the_ladder
):
    entrants(season, worker, "a", "b")
    choose(teacher, *on_the_ladder)
    make_it_a_bar(teacher)
    assert (BOSS in seated(season)) == bool(on_the_ladder)
    for path in "bots/a/", "results/":
        page = browser_of(teacher).get(f"{CLUB}/{path}").text
        assert ("only finals measure" in page) == (not on_the_ladder)

    finals = start_finals(season, teacher)
    rulings.disqualify(season, season.league.bots.get(name="b"), teacher, void=True)
    play_out(finals, worker)
    assert most_seats_at_a_table(finals) == 1
    assert Results(season).unmeasured == []
    assert Results(season).rows()[0].beats[BOSS] is not None
    assert (BOSS in seated(season)) == bool(on_the_ladder)


def test_a_bar_outlasts_its_leaving_the_ladder_and_the_season(season, teacher, worker):
    entrants(season, worker, "a")
    choose(teacher, BOSS)
    make_it_a_bar(teacher)
    assert choose(teacher).status_code == 200
    lifecycle.archive_season(season, teacher)
    following = lifecycle.start_next_season(season, teacher, season.terms, keep_bots=True)
    assert {each.bot.name for each in plan_finals(following, 10).players} == {"a", BOSS}
    assert BOSS not in seated(following)


def test_estimates_follow_the_limit_up_to_200_ms(season, teacher, worker):
    entrants(season, worker, *"abc")
    choose(teacher, BOSS)
    played(season, worker, BOSS)  # This times it under another limit.
    refit(season)
    choose(teacher)
    make_it_a_bar(teacher)
    seconds = {}
    games = {}
    for limit in 0.02, 0.2, 1:
        season.decision_seconds = limit
        seconds[limit] = plan_finals(season, 10).seconds
        games[limit] = games_for(season, [season.entries.get(bot__name=BOSS)] * 4)
    # Ten games of ten decisions, each 27 ms longer.
    assert seconds[0.2] - seconds[0.02] == pytest.approx(2.7)
    assert seconds[1] == seconds[0.2]
    assert games[1] == games[0.2] < games[0.02]


@pytest.mark.parametrize(("opponent", "is_short"), [("house:greedy", True), (BOSS, False)])
def test_a_long_game_in_the_workshop_keeps_out_of_the_extra_lane(teacher, opponent, is_short):
    season = new_league("Club", organiser=teacher, rules=Rules(players=10), decision_seconds=1)
    FakeWorker(takes_runs=True).claim()
    start_game(season, teacher, {"bot.py": source()}, [opponent])
    assert Job.objects.get().is_short == is_short


@pytest.mark.parametrize(
    ("abilities", "gets_it"),
    [
        ({"runs_uploads": False}, False),
        ({"runs_uploads": False, "takes_runs": True}, True),
        ({"runs_uploads": True}, True),
    ],
    ids=["old, with no sandbox", "new, with no sandbox", "old"],
)
def test_only_a_worker_that_has_it_or_can_fetch_it_is_given_it(season, teacher, abilities, gets_it):
    choose(teacher, "house:greedy", BOSS)
    worker = FakeWorker(**abilities)
    queue(season, BOSS)
    assert bool(worker.drain()) == gets_it
    planned = queue_ladder_matches(season, current_fleet(), Random(1))
    assert planned
    assert planned[0].match.seats.filter(bot__name=BOSS).exists() == gets_it
