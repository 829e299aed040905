"""Tests the viewer's buttons, keys, graph and URL, in Chromium."""

import re

from playwright.sync_api import expect

from bullring_site.analysis.losses import viewer_fragment
from bullring_site.viewer.frames import game_document
from tests.site.viewer.games import first_row_choice, header_for, play

HEADER = header_for(rounds=3)
RECORD = play(HEADER)
FRAMES = game_document(HEADER, RECORD)["frames"]
DEALS, TURNS, TAKES = (
    [step for step, frame in enumerate(FRAMES, 1) if frame["kind"] == kind]
    for kind in ("deal", "choose", "take")
)


def test_buttons_step_by_card_turn_and_round(show):
    viewer = show(HEADER, RECORD)
    expect(viewer.button("Previous step")).to_be_disabled()
    expect(viewer.button("Next fault")).to_have_count(0)
    for name, step in [
        ("Next step", 2),
        ("Next turn", TURNS[1]),
        ("Next round", DEALS[1]),
        ("Previous step", DEALS[1] - 1),
        ("Previous turn", TURNS[9]),
        ("Previous round", 1),
        ("Next row taken", TAKES[0]),
        ("Round 3", DEALS[2]),
    ]:
        viewer.button(name).click()
        assert viewer.step == step, name


def test_keys_do_the_same(show):
    viewer = show(HEADER, RECORD)
    viewer.slider.focus()
    for key, step in [
        ("ArrowLeft", 1),
        ("ArrowRight", 2),
        ("Shift+ArrowRight", TURNS[1]),
        ("r", DEALS[1]),
        ("Shift+ArrowLeft", TURNS[9]),
        ("End", len(FRAMES)),
        ("Shift+T", TAKES[-1]),
        ("Shift+R", DEALS[2]),
        ("Home", 1),
        ("t", TAKES[0]),
    ]:
        viewer.press(key)
        assert viewer.step == step, key
    viewer.page.dispatch_event("body", "keydown", {"key": "е", "code": "KeyT"})
    assert viewer.step == TAKES[1]
    for key, seat in ("3", "2"), ("9", "2"), ("a", ""):
        viewer.press(key)
        expect(viewer.page.get_by_label("Hands shown")).to_have_value(seat)


def test_keys_are_listed_and_leave_dialogs_and_typing_alone(show):
    viewer = show(HEADER, RECORD)
    viewer.press("?")
    expect(viewer.page.get_by_role("dialog", name="Keys")).to_contain_text("Next row taken")
    viewer.press("r", "Escape")
    expect(viewer.page.get_by_role("dialog")).to_be_hidden()
    viewer.page.get_by_label("Search").press_sequentially("try 1")
    expect(viewer.page.get_by_label("Search")).to_have_value("try 1")
    assert viewer.step == 1
    viewer.button("Next step").press("Space")
    assert viewer.step == 2
    expect(viewer.button("Play")).to_be_visible()


def test_a_control_that_was_clicked_does_not_keep_the_keys(show, page):
    viewer = show(HEADER, RECORD)
    menu = page.get_by_label("Hands shown")
    for key in "ArrowRight", "ArrowDown":
        menu.dispatch_event("pointerdown")
        menu.focus()
        menu.select_option("1")
        viewer.press(key)
        assert menu.input_value() == "1"
    assert viewer.step == 2
    viewer.button("Next step").click()
    viewer.press("Space")
    expect(viewer.button("Pause")).to_be_visible()

    viewer.press("Home")
    page.get_by_label("Speed").focus()
    viewer.press("Shift+Tab", "ArrowDown", "ArrowRight")
    assert menu.input_value() == "2"
    assert viewer.step == 2


def test_playback_follows_the_speed_and_stops_at_an_arrow_or_the_end(show, page):
    page.clock.install(time=0)
    viewer = show(HEADER, RECORD)
    page.clock.pause_at(3600)
    viewer.button("Play").click()
    page.clock.run_for(8000)
    at_normal_speed = viewer.step
    viewer.press("ArrowLeft")
    page.clock.run_for(8000)
    assert viewer.step == at_normal_speed - 1 > 2

    viewer.press("Home", "+", "k")
    expect(page.get_by_label("Speed")).to_have_value("2")
    page.clock.run_for(4000)
    viewer.button("Pause").click()
    assert viewer.step == at_normal_speed

    viewer.press("End", "Shift+ArrowLeft", "k")
    page.clock.run_for(60_000)
    assert viewer.step == len(FRAMES)
    viewer.button("Play").click()
    assert viewer.step == 1


def test_the_slider_and_the_graph_seek(show):
    viewer = show(HEADER, RECORD)
    viewer.slider.fill(str(TURNS[12]))
    spoken = f"Step {TURNS[12]} of {len(FRAMES)}. Round 2, turn 3"
    expect(viewer.slider).to_have_attribute("aria-valuetext", spoken)
    viewer.page.locator(".v-graph").get_by_text("Round 3").click()
    expect(viewer.position).to_contain_text("Round 3")


def test_a_reports_link_opens_the_choice_of_a_card_or_of_a_row(show, page):
    seat, turn = first_row_choice(RECORD)
    low = next(step for step, frame in enumerate(FRAMES, 1) if frame["kind"] == "low")
    for at_row_choice, step in (False, TURNS[turn]), (True, low):
        decision = {"round": 0, "turn": turn, "at_row_choice": at_row_choice}
        viewer = show(HEADER, RECORD, fragment=viewer_fragment(decision, seat))
        viewer.press("ArrowRight")
        expect(page).to_have_url(re.compile(f"step={step + 1}(&|$)"))
        expect(page).to_have_url(re.compile(f"seat={seat + 1}&"))
        page.goto("about:blank")


def test_the_url_holds_step_and_seat(show, page):
    viewer = show(HEADER, RECORD, fragment=f"#step={DEALS[1]}&seat=3")
    assert viewer.table()["hands"][1:3] == [[None] * 10, list(RECORD.game.rounds[1].deal.hands[2])]
    viewer.press("ArrowRight", "1")
    expect(page).to_have_url(re.compile(f"#step={DEALS[1] + 1}&seat=1$"))
    page.evaluate("""() => new Promise((changed) => {
      addEventListener("hashchange", changed);
      location.hash = "main";
    })""")
    assert viewer.step == DEALS[1] + 1
    page.evaluate("location.hash = 'step=x&seat=99'")
    expect(viewer.slider).to_have_value("1")
    expect(page.get_by_label("Hands shown")).to_have_value("")
