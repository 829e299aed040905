"""A host takes a cup to its podium on the projector, in Chromium."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from bullring_site.cups.models import Cup, Table
from tests.site.cups.support import field, names, play_cup
from tests.site.support import browser_of
from tests.support.browser import PHONE, accessibility_problems

SCREEN = {"width": 1920, "height": 1080}
OVERFLOW = """Math.max(...[document.documentElement, document.querySelector(".slide-body")]
  .map((box) => box ? box.scrollHeight - box.clientHeight : 0))"""
LINES_FOR = """(element, text) => {
  element.textContent = text;
  const range = new Range();
  range.selectNodeContents(element);
  return range.getClientRects().length;
}"""


@pytest.fixture
def host(live_server, page, teacher):
    session = browser_of(teacher).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies(
        [{"name": session.key, "value": session.value, "url": live_server.url}]
    )
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size(SCREEN)
    yield page
    page.goto("about:blank")  # Or it would go on polling a database that is being emptied.


def test_a_cup_of_13_bots_is_stepped_to_its_podium(host, live_server, season, worker):
    def press(key, slide):
        host.keyboard.press(key)
        host.wait_for_url(f"**/projector/?slide={slide}")
        assert host.evaluate(OVERFLOW) == 0

    field(season, 13, ["W" * 32, *(f"bot{number}" for number in range(2, 14))])
    host.goto(f"{live_server.url}/leagues/club/cups/")
    host.get_by_label("Name of the cup").fill("Golden Horns")
    host.get_by_label("Games at each table").fill("4")
    host.get_by_role("button", name="Start the cup").click()
    host.get_by_role("link", name="Projector").click()
    expect(host.get_by_role("heading", name="Golden Horns")).to_be_visible()
    expect(host.get_by_role("button", name="Full screen")).to_be_visible()
    host.wait_for_load_state()
    host.evaluate("window.wasNeverReloaded = true")
    assert not Cup.objects.exists()

    press("PageDown", 2)
    expect(host.locator(".cup-table li")).to_have_count(13)
    press("Space", 3)
    expect(host.get_by_text("waiting for a worker")).to_be_visible()
    board = play_cup(Cup.objects.get(), worker)
    expect(host.locator(".v-row")).to_have_count(4)
    expect(host.get_by_role("button", name="Reveal table 1")).to_be_visible()

    for number in range(1, 5):
        press("ArrowRight", 3 + number)
        # The second half of a double click lands on the next table's button.
        host.locator("[data-step=on]").dispatch_event("click", {"detail": 2})
        assert Table.objects.count() == number
        shown = host.locator(".latest .name")
        expect(shown).to_have_text(names(board.tables[1, number].lines))
    assert accessibility_problems(host) == {}
    press("PageUp", 6)
    expect(host.locator(".cup-table.played")).to_have_count(3)
    press("PageDown", 7)
    assert Table.objects.count() == 4

    press("PageDown", 8)
    press("PageDown", 9)
    expect(host.locator(".v-row")).to_have_count(4)
    host.get_by_role("button", name="Reveal the round").click()
    host.wait_for_url("**/projector/?slide=12")
    press("PageDown", 13)
    expect(host.locator(".v-row")).to_have_count(4)
    press("PageDown", 14)
    expect(host.locator(".rostrum strong")).to_have_text(names(board.final.lines[:3]))
    expect(host.locator(".final-verdict")).to_contain_text("within luck")
    assert host.evaluate("window.wasNeverReloaded")

    host.context.clear_cookies()
    host.set_viewport_size(PHONE)
    host.get_by_role("link", name="Bracket").click()
    expect(host.get_by_role("link", name="Watch the games")).to_have_count(7)
    assert host.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for name in host.locator(".rostrum strong").all():
        assert name.evaluate(LINES_FOR, "montecarloSupreme") == 1
    for scheme in "light", "dark":
        host.emulate_media(color_scheme=scheme)
        assert accessibility_problems(host) == {}
