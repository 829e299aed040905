"""Tests playing, analysing and embedding in Chromium, against the real site."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from bullring_site.analysis.estimates import analyse_game
from bullring_site.bots.models import Bot
from bullring_site.pages.matches import analysis
from bullring_site.play import games
from bullring_site.play.models import PersonGame
from bullring_site.viewer.offline import offline_page
from tests.site.support import played
from tests.site.viewer.driver import Viewer
from tests.site.viewer.games import MARKUP, header_for, play
from tests.support.browser import PHONE, accessibility_problems

LANDSCAPE = {"width": 740, "height": 340}


@pytest.fixture
def visit(live_server, site, page):
    page.emulate_media(reduced_motion="reduce")
    yield lambda path: page.goto(live_server.url + path)
    page.goto("about:blank")


@pytest.fixture
def match(visit, season, worker):
    found = played(season, worker, games=3, faulty_seat=1)
    Bot.objects.filter(name="house:random").update(name="<img src=x onerror=alert(1)>")
    return found


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def open_choices(page):
    """Waits until the game asks for a move or is over."""
    choices = page.locator('.p-choices [aria-disabled="false"]')
    expect(choices.or_(page.get_by_role("link", name="Open the analysis")).first).to_be_visible()
    return choices


def test_a_person_plays_a_whole_game_and_opens_its_analysis(page, visit, fixed_deals):
    page.set_viewport_size(PHONE)
    visit("/play/")
    assert accessibility_problems(page) == {}
    page.get_by_role("button", name="Deal the cards").click()
    open_choices(page).first.dblclick()
    expect(page.locator(".p-log")).to_be_visible()
    before = open_choices(page).all_text_contents()
    page.reload()
    assert open_choices(page).all_text_contents() == before
    assert PersonGame.objects.get().decisions == 1

    rows_taken = 0
    page.keyboard.press("ArrowRight")
    while open_choices(page).count():
        if page.get_by_role("button", name="Take row 1").count():
            if not rows_taken:
                assert accessibility_problems(page) == {}
                assert fits(page) is True
            rows_taken += 1
            page.keyboard.press("ArrowLeft")
        page.keyboard.press("Enter")
    game = games.game_of(PersonGame.objects.get())
    own_rows = [row for cards, row in game.rounds[0].turns if cards[0] == min(cards)]
    assert own_rows.count(3) == rows_taken > 0
    assert page.locator(".v-total b").all_text_contents() == list(map(str, game.totals))
    expect(page.get_by_role("table", name="Result")).to_be_visible()

    page.keyboard.press("Enter")
    expect(page.locator(".v-verdict")).to_contain_text("You play the")
    expect(page.locator(".v-option")).to_have_count(10)
    expect(page.locator(".v-blunders")).to_contain_text("Seat 1’s blunders:")
    assert accessibility_problems(page) == {}
    assert fits(page) is True


def test_the_bots_cards_come_one_by_one_and_a_row_can_be_clicked(page, visit, fixed_deals):
    page.emulate_media(reduced_motion="no-preference")
    page.clock.install()
    visit(games.start(["greedy"] * 3, 1).get_absolute_url())
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.get_by_role("button", name="Play the 1.").click()
    expect(page.locator(".p-sentence")).to_contain_text("face down")
    page.clock.run_for(700)
    expect(page.locator(".p-sentence")).to_contain_text("revealed together")
    page.get_by_role("button", name="Skip").click()
    page.locator(".v-row").nth(2).click()
    expect(page.locator(".p-sentence")).to_contain_text("You take row 3")


def test_blunders_are_marked_and_visited_in_order(page, tmp_path):
    header = header_for(bots=(MARKUP, "b", "c", "d"), rounds=2)
    record = play(header)
    blunders = sorted(
        (round, each["turn"], each["at_row_choice"], seat)
        for round, seats in enumerate(analyse_game(record))
        for seat, decisions in enumerate(seats)
        for each in decisions
        if each["blunder"]
    )
    assert len(blunders) > 2
    path = tmp_path / "game.html"
    path.write_text(offline_page(header, [record], analysed=True), encoding="utf-8")
    page.emulate_media(reduced_motion="reduce")
    page.goto(path.as_uri())
    viewer = Viewer(page)
    verdict = page.locator(".v-verdict")
    for round, turn, _, seat in blunders:
        viewer.press("b")
        expect(viewer.position).to_have_text(f"Round {round + 1}, turn {turn + 1}")
        expect(verdict).to_contain_text(f"Blunder {seat + 1} {header.bots[seat]}")
        expect(verdict).to_contain_text("Why: ")
    expect(page.locator(".v-mark-blunder")).to_have_count(len(blunders))
    viewer.press("b")
    expect(verdict).to_contain_text("No more blunders")
    viewer.press("Shift+B")
    expect(verdict).to_contain_text(f"Blunder {blunders[-2][3] + 1}")
    presses, seat = next((n, each[3]) for n, each in enumerate(blunders, 1) if each[3] > 0)
    viewer.press("Home", *["b"] * presses)
    shared = verdict.text_content()
    expect(page).to_have_url(re.compile(f"#step={viewer.step}&analysis={seat + 1}$"))
    page.reload()
    expect(verdict).to_have_text(shared)
    expect(page.get_by_label("Hands shown")).to_have_value("")
    for screen in {"width": 360, "height": 640}, LANDSCAPE:
        page.set_viewport_size(screen)
        viewer.press("e", "e")
        for part in ".v-board", ".v-costs", ".v-verdict":
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    viewer.press("1")
    expect(page.locator(".v-mark-blunder")).to_have_count([b[3] for b in blunders].count(0))
    expect(verdict).to_contain_text(MARKUP)


def test_a_link_opens_at_a_decision_and_the_analysis_outwaits_a_crowd(page, visit, match):
    visit(f"{match.get_absolute_url()}games/2/?round=1&turn=4&seat=3")
    viewer = Viewer(page)
    expect(viewer.position).to_have_text("Round 1, turn 4")
    assert [None in hand for hand in viewer.table()["hands"]] == [True, True, False, True]
    with analysis.gate.passage():
        viewer.button("Analysis").click()
        expect(page.get_by_text("busy, retrying")).to_be_visible()
    expect(page.locator(".v-option")).to_have_count(7)
    expect(page.locator(".v-verdict")).to_contain_text("3 <img src=x")
    expect(page.locator(".v-blunders")).to_contain_text("Seat 3’s blunders:")
    page.emulate_media(color_scheme="dark")
    assert accessibility_problems(page) == {}

    page.set_viewport_size({"width": 320, "height": 640})
    viewer.press("r", "2", "Shift+ArrowLeft")
    step = viewer.step
    page.get_by_role("button", name="Українська").click()
    expect(page.locator("html")).to_have_attribute("lang", "uk")
    expect(page.locator("[data-part=slider]")).to_have_value(str(step))
    expect(page.locator(".v-seat.v-watched")).to_have_attribute("data-seat", "1")
    expect(page.locator(".v-analysis")).to_be_visible()
    brand, sign_in = (page.locator(part).first.bounding_box() for part in (".brand", ".account a"))
    assert brand["x"] + brand["width"] <= sign_in["x"]


def test_the_match_page_leads_to_a_fault(page, visit, match):
    page.set_viewport_size(PHONE)
    visit(match.get_absolute_url())
    assert accessibility_problems(page) == {}
    assert fits(page) is True
    page.get_by_role("link", name="Game 1, round 1, turn 1").click()
    expect(Viewer(page).remarks).to_contain_text("raised an exception")


def test_the_copied_snippet_shows_the_game_in_another_page(page, visit, match, tmp_path):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(f"{match.get_absolute_url()}games/2/?round=1&turn=2&seat=3")
    sentence = Viewer(page).sentence.text_content()
    page.keyboard.press("e")
    page.get_by_role("button", name="Embed").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    snippet = page.evaluate("navigator.clipboard.readText()")
    assert '&amp;seat=3&amp;analysis=3"' in snippet
    (tmp_path / "slides.html").write_text(f"<!doctype html>{snippet}")
    page.goto((tmp_path / "slides.html").as_uri())
    expect(page.frame_locator("iframe").locator(".v-sentence")).to_have_text(sentence)
    visit(reverse("game_embed", args=["club", match.pk, 2]) + "#step=5&seat=3&analysis=3")
    assert accessibility_problems(page) == {}
    viewer = Viewer(page)
    viewer.press("ArrowRight", "2")
    onward = f"{match.get_absolute_url()}games/2/#step=6&seat=2&analysis=3"
    assert page.get_by_role("link", name="Open in Bullring").get_attribute("href").endswith(onward)
    layout = page.locator(".v-felt").bounding_box(), page.locator(".v-stage").bounding_box()
    for key in "e", "b":
        viewer.press(key)
        assert (
            page.locator(".v-felt").bounding_box(),
            page.locator(".v-stage").bounding_box(),
        ) == layout


def test_a_showcase_stands_still_until_asked_and_reports_its_end(page, visit, match):
    page.clock.install()
    visit("/play/")
    page.evaluate("""async () => {
      const { Showcase } = await import("/static/viewer/showcase.js");
      const onEnd = () => (document.title = "ended");
      const showcase = new Showcase(document.querySelector("main"), { speed: 8, onEnd });
      showcase.show(await (await fetch("/leagues/club/game")).json());
    }""")
    caption = page.locator(".v-showcase-caption p")
    still = caption.text_content()
    page.clock.run_for(5000)
    assert caption.text_content() == still
    expect(page.get_by_text("Paused")).to_be_visible()
    page.get_by_role("button", name="Play", exact=True).click()
    page.clock.run_for(30_000)
    expect(caption).to_contain_text("The game is over")
    expect(page).to_have_title("ended")

    visit("/leagues/club/projector/")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_text("Paused")).to_be_hidden()
    page.clock.run_for(5000)
    expect(caption).to_contain_text("Round 1, turn")


def test_on_a_phone_the_totals_and_a_taken_row_are_in_sight(page, visit, fixed_deals):
    page.set_viewport_size(PHONE)
    visit(games.start(["greedy"] * 3, 1).get_absolute_url())
    page.get_by_role("button", name="Play the 1.").click()
    page.get_by_role("button", name="Take row 3").click()
    expect(page.locator(".p-sentence")).to_contain_text("You take row 3")
    expect(page.locator(".p-sentence")).to_contain_text("Choose a card")
    expect(page.locator(".p-totals")).to_be_in_viewport(ratio=1)
    page.set_viewport_size(LANDSCAPE)
    page.goto(page.url + "?again")
    for part in ".v-board", ".p-choices", ".p-sentence":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


@pytest.mark.requests_may_fail
def test_a_move_is_sent_until_it_is_answered(page, visit, fixed_deals):
    stored = games.start(["greedy"] * 3, 1)
    visit(stored.get_absolute_url())
    sentence = page.locator(".p-sentence")
    held = []
    page.route("**/move*", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Play the 1.").click()
    expect(sentence).to_contain_text("has not answered yet")
    held[0].fetch()
    held[0].abort()  # The move is made, and its reply lost.
    expect(sentence).to_contain_text("Choose a row")

    stored.refresh_from_db()
    games.move(stored, 1, 0)
    page.get_by_role("button", name="Take row 3").click()
    expect(sentence).to_contain_text("had already been made")
    page.get_by_label("Pace").press("ArrowRight")
    expect(open_choices(page).first).to_be_focused()
    page.keyboard.press("Enter")
    expect(sentence).not_to_contain_text("another window")


@pytest.mark.requests_may_fail
def test_a_move_outlasts_an_outage_but_not_three_crashes(page, visit, fixed_deals):
    visit(games.start(["greedy"] * 3, 1).get_absolute_url())
    statuses = [500, 503, 500, 500]
    page.route("**/move*", lambda route: route.fulfill(status=statuses.pop(0)), times=4)
    page.get_by_role("button", name="Play the 1.").click()
    expect(page.locator(".p-sentence")).to_contain_text("did not confirm the move")
    assert not statuses
    page.get_by_role("button", name="Play the 1.").click()
    expect(page.locator(".p-sentence")).to_contain_text("Choose a row")


def test_a_new_round_has_a_caption_of_its_own(page, visit, fixed_deals):
    stored = games.start(["greedy"] * 3, 2)
    while len(stored.turns) < 9:  # The 1 is kept for the last turn, where it takes a row.
        card = max(games.game_of(stored).rounds[0].hands[0])
        games.move(stored, stored.decisions, 0 if stored.revealed else card)
    visit(stored.get_absolute_url())
    page.get_by_role("button", name="Play the 1.").click()
    page.get_by_role("button", name="Take row 3").click()
    expect(page.locator(".v-position")).to_have_text("Round 2, turn 1")
    expect(page.locator(".p-sentence")).to_have_text(
        "A new round has been dealt. Choose a card to play."
    )


def test_an_embed_on_a_phone_shows_totals_and_controls(page, visit, match):
    page.set_viewport_size({"width": 344, "height": 640})
    visit(reverse("game_embed", args=["club", match.pk, 2]))
    for part in ".v-seats", ".v-controls":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
