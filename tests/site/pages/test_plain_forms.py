"""Forms and pages do what they say, and say what they did."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bullring_site.bots.models import Bot
from bullring_site.entering import challenges, comparisons
from bullring_site.jobs.queue_control import set_paused
from bullring_site.leagues.models import League
from bullring_site.ratings.fitting import refit
from bullring_site.roster import members
from bullring_site.seasons import lifecycle, rulings
from tests.site.steps import CLUB, baseline, start_finals
from tests.site.support import MARKUP, Api, browser_of, enter, played, source, submit


def values_of(page):
    return {field.name: field.value() for field in page.context["form"]}


def upload_as_offered(client, query="", variant=0, **changes):
    file = SimpleUploadedFile("bot.py", source(variant))
    return submit(client, f"{CLUB}/upload/{query}", file=file, **changes)


def test_a_preset_fills_in_only_its_own_terms(teacher):
    entered = {"name": "Year 9", "visibility": "private", "uploads_a_day": 7, "deck": "tactics"}
    page = submit(browser_of(teacher), "/leagues/new/?preset=duel", fill_in="", seats=9, **entered)
    shown = values_of(page)
    assert shown["name"] == "Year 9"
    assert shown["visibility"] == "private"
    assert shown["uploads_a_day"] == "7"
    assert shown["seats"] == 2
    assert shown["deck"] == "classic"
    assert not page.context["form"].errors
    assert not League.objects.exists()


@pytest.mark.parametrize("query", ["", "?baseline=open"])
def test_the_name_on_offer_never_replaces_a_baseline(season, teacher, query):
    client = browser_of(teacher)
    for variant, kind in enumerate(["secret", "secret", "open", ""]):
        assert upload_as_offered(client, query, variant, baseline=kind).status_code == 302
    assert [bot.versions.count() for bot in teacher.bots.all()] == [1, 1, 1, 1]


def test_a_baseline_gets_a_new_version_only_as_a_baseline(season, teacher, worker):
    bot = baseline(season, teacher, worker, "Hidden", "secret").bot
    client = browser_of(teacher)
    refused = upload_as_offered(client, name="hidden")
    assert "is a baseline" in refused.context["form"].errors["name"][0]
    assert upload_as_offered(client, "?bot=Hidden").url.endswith("/versions/2/")
    assert Api(teacher).upload(f"{CLUB}/bots/Hidden/versions", source(1)).status_code == 201
    assert Bot.objects.get(pk=bot.pk).is_secret


def test_making_a_version_active_says_what_it_changes(season, teacher, owner, worker):
    client = browser_of(teacher)

    def activate(name, number):
        return client.post(f"{CLUB}/bots/{name}/versions/{number}/activate", follow=True).text

    baseline(season, teacher, worker, "hidden", "secret")
    for name, user in ("hidden", teacher), ("mine", owner):
        enter(season, user, worker, name, variant=1)
    enter(season, owner, worker, variant=2)
    page = activate("hidden", 1)
    assert "Version 1 will play in the finals" in page
    assert re.findall(r"versions/(\d)/activate", page) == ["2"]
    assert "Version 1 is now active." in activate("mine", 1)

    finals = start_finals(season, teacher)
    for name in "hidden", "mine":
        assert "no result or mark changes" in activate(name, 2)
        assert finals.entries.get(bot__name=name).version.number == 1


def test_adding_a_member_again_changes_no_role(season, teacher, owner):
    members.add_or_change_member(season.league, teacher, "owner", role="organiser")
    page = submit(browser_of(teacher), f"{CLUB}/members/", username="Owner")
    assert "a member already, with the role Organiser" in page.text
    assert owner.memberships.get().role == "organiser"


def test_practice_says_when_the_league_is_paused(season, teacher, owner, worker):
    enter(season, owner, worker)
    bot = enter(season, owner, worker, variant=1).bot
    comparison = comparisons.start_comparison(season, bot, owner, 2, 1)
    challenges.start_challenge(season, bot, owner)
    paths = [f"{CLUB}/bots/mine/{page}/" for page in ("comparisons", "challenges", "versions/2")]
    client = browser_of(owner)
    for paused in True, False:
        set_paused(season.league, teacher, paused=paused)
        pages = [client.get(path).text for path in [comparison.get_absolute_url(), *paths]]
        assert [("paused this league" in page) for page in pages] == [paused] * 4
        assert bool(re.search("busy|takes turns|waits for a worker", "".join(pages))) != paused


def test_a_past_seasons_links_stay_in_it(season, teacher, owner, worker):
    enter(season, owner, worker)
    old_match = played(season, worker, "mine")
    refit(season)
    lifecycle.archive_season(season, teacher)
    following = lifecycle.start_next_season(season, teacher, season.terms, keep_bots=True)
    enter(following, owner, worker, variant=1)
    played(following, worker, "mine")
    client = browser_of(teacher)
    past = f"{CLUB}/bots/mine/?season=1"
    for path in f"{CLUB}/seasons/1/", old_match.get_absolute_url():
        assert f'href="{past}"' in client.get(path).text
    assert f'href="{CLUB}/bots/mine/"' in client.get(f"{CLUB}/").text

    page = client.get(past)
    assert page.context["active"].version.number == 1
    assert page.context["matches"] == [old_match]
    links = re.findall(rf'(?:href|action)="{CLUB}/bots/([^"]*)', page.text)
    assert set(links) == {
        "mine/",
        "mine/versions/1/?season=1",
        "mine/versions/1/download",
        "mine/versions/1/report/?season=1",
        "house:random/?season=1",
    }
    assert client.get(f"{CLUB}/bots/mine/versions/1/?season=1").context["entry"].rating
    for unknown in "3", "x", "9" * 30:
        assert client.get(f"{CLUB}/bots/mine/?season={unknown}").status_code == 404


def test_the_log_speaks_in_words_and_links_to_what_it_names(season, teacher, owner, worker):
    enter(season, owner, worker)
    match = played(season, worker, "mine")
    rulings.set_voided(match, teacher, voided=True, reason="lenient: True")
    for action, subject, detail in [
        ("settings_changed", "", f"name: A, b: {MARKUP}, automatic_rows: True, runtimes: ['c']"),
        ("finals_started", "season 1", "games: 12, rank_by: mean_place, hidden: False"),
        ("marking_changed", "season 1", "bars: mine, house:random: 60.0, house:greedy: 100.0"),
        ("version_activated", "mine v1", ""),
        ("match_voided", "999", ""),
        ("of_a_later_release", "thing", "as it is"),
    ]:
        season.league.events.create(actor=teacher, action=action, subject=subject, detail=detail)
    page = browser_of(teacher).get(f"{CLUB}/log/")
    *lines, created = [line[1:] for line in page.context["lines"]]
    assert lines[::-1] == [
        (f"Match {match.pk}", match.get_absolute_url(), ["lenient: True"]),
        (
            "",
            "",
            [
                f"Name: A, b: {MARKUP}",
                "A card below every row: Takes the cheapest row",
                "Runtimes: c",
            ],
        ),
        (
            "Season 1",
            f"{CLUB}/seasons/1/",
            ["Games for each bot: 12", "Rank by: Mean place", "Hidden until published: No"],
        ),
        (
            "Season 1",
            f"{CLUB}/seasons/1/",
            ["Bars: mine", "house:random: 60.0", "house:greedy: 100.0"],
        ),
        ("mine v1", f"{CLUB}/bots/mine/versions/1/", []),
        ("Match 999", "", []),
        ("thing", "", ["as it is"]),
    ]
    assert not re.search("_|True|False", " ".join(created[2]))
    assert MARKUP not in page.text


def test_one_limit_can_change_alone_while_limits_replaces_all(season, teacher):
    def limits_after(change):
        return Api(teacher).send("patch", CLUB, change).json()["limits"]

    limits_after({"limits": {"decision_seconds": 0.5, "start_seconds": 5, "memory_mb": 256}})
    alone = limits_after({"memory_mb": 128})
    assert alone == {"decision_seconds": 0.5, "start_seconds": 5, "memory_mb": 128}
    whole = limits_after({"limits": {"memory_mb": 256}})
    assert whole == {"decision_seconds": 0.02, "start_seconds": 10, "memory_mb": 256}
    assert Api(teacher).send("patch", CLUB, {"memory_mb": 2**40}).status_code == 422
