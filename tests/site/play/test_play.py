from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from bullring import Bot
from bullring.engine import Game, Rules, deal
from bullring_referee import house
from bullring_site.pages.play import views
from bullring_site.play import games, opponents
from bullring_site.play.models import PersonGame
from bullring_site.play.state import state_of

pytestmark = pytest.mark.usefixtures("site", "fixed_deals")
ALL_HOUSE_BOTS = house.NAMES


def start(client, **fields):
    return client.post("/play/", {"opponents": "mix", "seats": 4, "rounds": 1, **fields})


def send(client, url, decision, choice):
    return client.post(f"{url}move", {"decision": decision, "choice": choice})


def hand():
    return games.game_of(PersonGame.objects.get()).rounds[-1].hands[0]


def play_out(client, url):
    """Yields each state, playing the lowest card and taking the last row."""
    state = client.get(url).context["state"]
    while True:
        yield state
        if not state["due"]:
            return
        choice = 3 if state["due"] == "row" else hand()[0]
        state = send(client, url, state["decision"], choice).json()


def test_a_game_to_66_ends_as_the_engine_says(client):
    states = list(play_out(client, start(client, rounds=0).url))
    game = games.game_of(PersonGame.objects.get())
    assert max(game.totals) >= 66
    assert [seat["total"] for seat in states[-1]["game"]["seats"]] == game.totals
    assert {state["due"] for state in states} == {"card", "row", None}


def test_nothing_hidden_changes_what_the_person_is_told(client):
    """Swap the bots' unplayed cards for undealt ones: the state must stay the same."""
    for state in play_out(client, start(client).url):
        stored = PersonGame.objects.get()
        if not state["due"]:
            break
        real = deal(stored.rules, bytes.fromhex(stored.seed))
        seen = {*stored.revealed, *(card for cards, _ in stored.turns for card in cards)}
        spare = set(Rules().cards).difference(real.rows, *real.hands)
        others = [[c if c in seen else spare.pop() for c in each] for each in real.hands[1:]]
        twin = Game(stored.rules)
        twin.start_round(real._replace(hands=(real.hands[0], *others)))
        for turn in stored.turns:
            twin.rounds[0].play(*turn)
        assert state == state_of(stored, twin)
        assert stored.seed not in str(state)


def test_the_replay_and_analysis_wait_for_the_end(client):
    url = start(client).url
    assert client.get(f"{url}replay/").url == url
    assert client.get(f"{url}analysis?round=1&seat=2").status_code == 404
    assert "Play on" in client.get("/play/").text
    list(play_out(client, url))
    assert client.get(f"{url}analysis?round=1&seat=2").json()["decisions"]
    assert f"{url}replay/" in client.get("/play/").text
    assert "game is over" in send(client, url, PersonGame.objects.get().decisions, 1).text


def test_a_move_counts_once(client):
    url = start(client).url
    stale = PersonGame.objects.get()
    cards = hand()
    first = send(client, url, 0, cards[-1]).json()
    assert send(client, url, 0, cards[-1]).json() == send(client, url, 0, cards[-2]).json() == first
    games.move(stale, 0, cards[-2])
    assert stale.decisions == 1
    assert hand() == cards[:-1]


def test_wrong_moves_are_refused_and_change_nothing(client):
    url = start(client).url
    assert "not in your hand" in send(client, url, 0, 999).text
    assert send(client, url, 0, "x").status_code == 400
    assert send(Client(enforce_csrf_checks=True), url, 0, hand()[0]).status_code == 403
    with views.gate.passage():
        assert send(client, url, 0, hand()[0]).status_code == 202
    assert len(hand()) == 10
    due = next(state for state in play_out(client, url) if state["due"] == "row")
    assert "no such row" in send(client, url, due["decision"], 4).text


@pytest.mark.parametrize("name", ALL_HOUSE_BOTS)
def test_every_house_bot_can_be_played(client, name, monkeypatch):
    monkeypatch.setattr(house, "NAMES", ALL_HOUSE_BOTS)
    *_, last = play_out(client, start(client, opponents=name, seats=2).url)
    assert last["game"]["seats"][1]["bot"] == f"house:{name}"


def test_a_mix_leaves_out_the_boss(client, monkeypatch):
    monkeypatch.setattr(house, "NAMES", ALL_HOUSE_BOTS)
    start(client, seats=10)
    assert set(PersonGame.objects.get().opponents) == set(ALL_HOUSE_BOTS) - {"minotaur"}


def test_a_house_bot_starts_as_it_would_in_a_league(client, monkeypatch):
    told = []

    class Curious(Bot):
        def __init__(self):
            told.append((self.rules.players, self.seat, self.time_left()))

        def choose_card(self, view):
            return view.hand[-1]

    monkeypatch.setattr(opponents, "_bot_class", lambda name: Curious)
    monkeypatch.setattr(opponents.time, "thread_time", lambda: 0)
    url = start(client, seats=3).url
    send(client, url, 0, hand()[0])
    assert told == [(3, 1, pytest.approx(0.017)), (3, 2, pytest.approx(0.017))]


@pytest.mark.parametrize("wrong", [{"opponents": "nobody"}, {"seats": 11}, {"rounds": 500}])
def test_a_wrong_table_is_refused(client, wrong):
    assert "is not one of the available choices" in start(client, **wrong).text
    assert not PersonGame.objects.exists()


def test_new_games_are_rate_limited(client, settings):
    settings.ACCOUNT_RATE_LIMITS = {"play": "2/h/ip"}
    assert [start(client).status_code for _ in range(3)] == [302, 302, 429]
    assert client.get("/play/").status_code == 200


def test_old_and_surplus_games_are_pruned(monkeypatch):
    def aged(days):
        game = PersonGame.objects.create(opponents=["random"])
        PersonGame.objects.filter(pk=game.pk).update(moved_at=timezone.now() - timedelta(days))
        return game

    aged(15)
    middle = aged(13)
    young = aged(1)
    new = games.start(["random"], 1)
    assert set(PersonGame.objects.all()) == {middle, young, new}
    monkeypatch.setattr(games, "MOST_GAMES", 3)
    newer = games.start(["random"], 1)
    assert set(PersonGame.objects.all()) == {young, new, newer}
