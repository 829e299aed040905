"""A release's data folder and its backup open whole, after today's scheduler has run on them."""

import pytest

from tests.promises import stored
from tests.promises.releases import RELEASES, assert_none, pinned
from tests.support.visitor import submit_form

TOPICS = sorted({topic for release in RELEASES for topic in pinned(release, "stored.json")})


@pytest.fixture(params=["site", "restored_site"], ids=["data folder", "backup"])
def opened(request, release):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("topic", TOPICS)
def test_what_was_stored_reads_as_it_did(release, opened, topic):
    assert_none(
        difference
        for path, answer in pinned(release, "stored.json").get(topic, {}).items()
        for difference in stored.differences(answer, opened.answers[path], path)
    )


def test_the_open_ladder_still_rates_its_contestants(opened):
    standings = opened.get("/api/v1/leagues/cup/standings").json()["items"]
    rated = {each["bot"]: each["version"] for each in standings if each["owner"]}
    assert rated == {"highest": 2, "clumsy": 1}


def test_a_later_house_bot_is_in_the_league_but_off_its_ladder(opened):
    assert "house:minotaur" not in opened.get("/api/v1/leagues/cup").json()["house_bots"]
    assert opened.get("/api/v1/leagues/cup/bots/house:minotaur").json()["active_version"] is None


def test_a_stored_password_signs_in(opened, credentials):
    with stored.connect(opened) as client:
        login = {"login": "student2", "password": credentials["password"]}
        submit_form(client, "/accounts/login/", login)
        assert client.get("/leagues/course/").status_code == 200


def test_a_stored_token_still_names_its_user(opened, credentials):
    with stored.connect(opened, credentials["student1"]) as client:
        assert client.get("/api/v1/me").json().get("username") == "student1"


def test_a_person_can_play_on_in_an_unfinished_game(release, opened):
    games = pinned(release, "stored.json")["person games"]
    [path] = [path for path, game in games.items() if game["due"]]
    with stored.connect(opened) as client:
        stored.make_a_move(client, path)
        assert stored.read(client, path)["decision"] == games[path]["decision"] + 1
