"""Opens every page that links lead to, in Chromium."""

import html
import re
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.test import Client
from django.urls import resolve
from playwright.sync_api import expect

from bullring.engine import placements
from bullring_site.accounts import tokens
from bullring_site.accounts.models import User
from bullring_site.cups.starting import CupPlan, start_cup
from bullring_site.desk import announcements
from bullring_site.entering import comparisons
from bullring_site.entering.uploads import upload
from bullring_site.leagues.models import League, Season
from bullring_site.ratings.fitting import refit
from bullring_site.reports import making
from bullring_site.reports.asking import ask_for_report
from bullring_site.roster import members
from tests.site.steps import start_finals
from tests.site.support import MARKUP, enter, played, source
from tests.support.browser import DESKTOP, PHONE, accessibility_problems

LONG_NAME = "W" * 32
MAIN_PAGES = {
    "home",
    "rules",
    "ratings",
    "league",
    "projector",
    "bot",
    "version",
    "report",
    "match",
    "game",
    "upload",
    "workshop",
    "new_league",
    "account_login",
    "account_signup",
    "account_change_password",
    "play",
    "tokens",
    "runtimes",
    "manual",
    "manual_page",
    "league_settings",
    "compare",
    "comparison",
    "remote",
    "play_game",
    "game_embed",
    "join",
    "join_with",
    "account",
    "delete_account",
    "people",
    "workers",
    "desk",
    "members",
    "member",
    "roster",
    "season_control",
    "marks",
    "similarity",
    "league_log",
    "challenge",
    "finals",
    "cups",
    "cup",
    "cup_projector",
}
WITH_A_TABLE = {"home", "projector", "game", "game_embed", "play_game"}
MOST_COLOURS = {"league", "bot", "match", "game", "report"}
FACTS = """(({ lang, scrollWidth, clientWidth }) => [
  lang,
  document.querySelectorAll("[onerror]").length,
  document.body.innerText,
  scrollWidth - clientWidth,
])(document.documentElement)"""


@pytest.fixture
def visit(live_server, page, season):
    def visit(path, client=None):
        page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
        if client and (session := client.cookies.get(settings.SESSION_COOKIE_NAME)):
            page.context.add_cookies(
                [{"name": session.key, "value": session.value, "url": live_server.url}]
            )
        assert page.goto(live_server.url + path).ok, path

    page.emulate_media(reduced_motion="reduce")
    yield visit
    page.goto("about:blank")  # Or it would go on polling a database that is being emptied.


@pytest.fixture
def pages(season, admin, worker):
    """Map each kind of page's route name to a path, and to a client that may see it."""
    bot = enter(season, admin, worker, LONG_NAME).bot
    played(season, worker, LONG_NAME, "house:highest")
    enter(season, admin, worker, LONG_NAME, variant=1)
    for _ in range(2):
        played(season, worker, LONG_NAME, "house:greedy", faulty_seat=0, problem=MARKUP, log=MARKUP)
        refit(season)
    ask_for_report(bot.entries.get(is_active=True))
    while making.take_step():
        pass
    upload(season, admin, LONG_NAME, "bot.py", source(2))
    worker.check(problem=MARKUP, log=MARKUP)
    comparisons.start_comparison(season, bot, bot.owner, new=2, old=1)
    tokens.create(admin, MARKUP)
    announcements.announce(season.league, admin, MARKUP)
    members.set_join_code(season.league, admin, "contestant", is_on=True)
    members.add_or_change_member(season.league, admin, "admin", team=MARKUP, full_name=MARKUP)
    start_cup(season, admin, CupPlan(name=MARKUP, yardsticks=True))
    start_finals(season, admin)
    Season.objects.update(allows_remote_bots=True)
    League.objects.update(name=MARKUP)
    User.objects.filter(pk=admin.pk).update(username=MARKUP)
    signed_in = Client()
    signed_in.force_login(admin)
    table = signed_in.post("/play/", {"opponents": "random", "seats": 4, "rounds": 1}).url
    found = crawl(Client(), "/") | crawl(signed_in, "/", bot.get_absolute_url(), table)
    return found | {"game_embed": (f"{found['game'][0]}embed", None)}


def crawl(client, *starts):
    found = {}
    seen = set()
    waiting = list(starts)
    while waiting:
        path = waiting.pop(0)
        name = resolve(path).url_name
        if name in seen:
            continue
        seen.add(name)
        response = client.get(path)
        assert response.status_code in (200, 302), path
        if response.status_code == 200 and "text/html" in response["Content-Type"]:
            found[name] = path, client
            links = re.findall(r'<a [^>]*href="(/[^"]*)"', response.text)
            waiting += [urlsplit(html.unescape(link)).path for link in links]
        elif response.streaming:
            response.getvalue()
    return found


def test_every_page_is_accessible_fits_and_keeps_names_as_text(page, live_server, visit, pages):
    """The pages are in Ukrainian, whose long words and decimal commas are the harder case."""
    assert pages.keys() >= MAIN_PAGES
    cookie = {"name": settings.LANGUAGE_COOKIE_NAME, "value": "uk", "url": live_server.url}
    page.context.add_cookies([cookie])
    page.set_viewport_size(PHONE)
    problems = {}
    for name, (path, client) in pages.items():
        visit(path, client)
        if name in WITH_A_TABLE:
            page.wait_for_selector(".v-row")
        language, injected, text, overflow = page.evaluate(FACTS)
        assert language == "uk", name
        assert injected == 0, name
        assert MARKUP in text or not path.startswith("/leagues/club/") or name == "game_embed"
        problems[name] = accessibility_problems(page)
        if overflow:
            problems[name]["pixels too wide"] = overflow
        if name in MOST_COLOURS:
            problems[f"{name}, dark and wide"] = in_the_dark_on_a_desktop(page)
    assert {name: found for name, found in problems.items() if found} == {}


def in_the_dark_on_a_desktop(page):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(DESKTOP)
    problems = accessibility_problems(page)
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(PHONE)
    return problems


def test_the_projector_picks_up_results_without_a_reload(page, visit, season, worker):
    visit("/leagues/club/projector/")
    expect(page.get_by_text("The first game appears here")).to_be_visible()
    match = played(season, worker, "house:greedy", "house:highest")
    refit(season)
    expect(page.get_by_role("link", name=f"of match {match.pk}")).to_be_visible()
    expect(page.locator(".podium li", has_text="house:random")).to_contain_text("1000")
    assert page.evaluate("document.documentElement.scrollHeight") == DESKTOP["height"]


def test_a_chart_keeps_its_numbers_open_as_it_updates(page, visit, season, worker):
    def play():
        played(season, worker, "house:greedy")
        refit(season)

    play()
    visit("/leagues/club/bots/house:greedy/")
    page.get_by_text("The same as numbers").click()
    play()
    expect(page.locator("#charts details").get_by_role("row")).to_have_count(3)


def test_the_rules_quiz_works_by_keyboard(page, visit):
    visit("/rules/")
    page.get_by_role("radio", name="12").focus()
    page.keyboard.press("Space")
    answer = page.locator(".quiz .outcome:visible")
    expect(answer).to_have_text(re.compile("can follow no row.* row 4, with 1 head"))
    for expected in "follows the 22 in row 1, and costs nothing", "row 2 is full: you take 14":
        page.keyboard.press("ArrowRight")
        expect(answer).to_contain_text(expected)
    expect(page.locator(".quiz .taken:visible .v-card")).to_have_count(5)


def test_the_rules_examples_follow_one_another_as_in_a_game(client, site):
    shown = client.get("/rules/").context
    fits, sixth, low = shown["fits"], shown["sixth"], shown["low"]
    rows = [[card for card in row.slots if card] for row in shown["rows"]]
    turn = placements(rows, [sixth.card, fits.card], None)
    for example, placed in zip([fits, sixth], turn, strict=True):
        assert list(map(list, placed.rows_after)) == example.rows_after
    (placed,) = placements(sixth.rows_after, [low.card], low.row - 1)
    assert list(map(list, placed.rows_after)) == low.rows_after
    assert [len(example.taken) for example in (fits, sixth, low)] == [0, 5, 1]


def test_the_logo_is_the_bull_on_the_cards(page, visit, client):
    visit("/rules/")
    bull = page.locator(".v-card path").first.get_attribute("d")
    assert f'd="{bull}"' in client.get("/static/site/bull.svg").getvalue().decode()
