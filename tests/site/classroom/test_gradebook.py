"""Tests that marks go back into a gradebook, and never on another person's row."""

import pytest
from allauth.account.models import EmailAddress
from django.conf import settings
from playwright.sync_api import expect

from bullring_site.classroom.gradebook_matching import Contestant, match_rows
from bullring_site.classroom.marking import set_marking
from bullring_site.ratings.fitting import refit
from bullring_site.ratings.models import Rating
from bullring_site.roster import importing, members
from tests.site.roster.files import records_in
from tests.site.steps import CLUB, entrants, play_out, refusal, start_finals
from tests.site.support import MARKUP, Api, browser_of, played
from tests.support.browser import PHONE, accessibility_problems

KINDS = "full_name", "student_id", "email", "username"
LEAGUE = [
    Contestant(dict(zip(KINDS, values, strict=True)), is_from_roster=values[3] != "chosen")
    for values in [
        ("Ada One", "00123", "a@x.org", "ada"),
        ("Bo Two", "", "", "bo"),
        ("Li Three", "301", "", "li"),
        ("Li Three", "302", "", "li2"),
        ("", "", "", "chosen"),
        ("Cy", "", "", "cy"),
        ("", "00777", "", "number"),
    ]
]
GRADEBOOK = (
    "\ufeffAutumn term\r\nSurname;First name;ID number;Bots;Quiz\r\nPoints possible;;;100;10\r\n"
    f'One;Ada;00123;{{}};7,5\r\nTwo;Bo;999;{{}};\r\nThree;Cy;303;55;\r\n"{MARKUP}";X;404;;1\r\n'
)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('"One, Ada",00123,,', "ada"),
        ("Ada Maria One,123,,", "ada"),
        ("Ada Married,00123,A@x.org,", "ada"),
        ("Ada One,90311,a@x.org,other", "ada"),
        ("Two Bo,555,b@x.org,", "bo"),
        ("Li Three,302,,", "li2"),
        (",,,bo", "bo"),
        ("Somebody Else,00123,,", "ada?"),
        ("Somebody Else,,a@x.org,", "ada?"),
        ("Somebody Else,,,ada", "ada?"),
        ("Ada One,456,,", "ada?"),
        ("Ada One,456,,ada", "ada?"),
        ("Bo Two,00123,,", "ada? bo?"),
        ("Ada One,301,a@x.org,", "li? ada?"),
        ("Li Three,,,", "li? li2?"),
        ("Somebody Else,,,chosen", "chosen?"),
        ("Somebody Else,777,,", "number?"),
        ("Cy,,,", "cy?"),
        ("Bo Two,555,,\nBo Two,556,,", "bo?, bo?"),
        ("Ada One,00123,,\nAda One,00123,,", "ada?, ada?"),
        ("Ada One,00123,,\nAda One,456,,", "ada, "),
        ("Somebody Else,888,,", ""),
    ],
)
def test_a_match_that_could_be_wrong_is_only_suggested(rows, expected):
    matches = match_rows(records_in(f"Name,Student ID,Email,Username\n{rows}"), LEAGUE)
    found = [
        " ".join(
            LEAGUE[each].person["username"] + "?" * bool(match.doubt) for each in match.candidates
        )
        for match in matches
    ]
    assert ", ".join(found) == expected


@pytest.fixture
def marked(season, teacher, worker):
    """On the ladder, Ada has 91.7 and Bo has 60. Cy has no bot, and Di is in no gradebook."""
    entrants(season, worker, "ada", "bo")
    roster = [
        ["Ada One", "00123", "a@x.org", "ada"],
        ["Bo Two", "202", "", "bo"],
        ["Cy Three", "303", "", "cy"],
        ["Di Four", "505", "", "di"],
    ]
    importing.import_roster(season.league, teacher, roster, KINDS)
    bots = {"ada": 1317, "bo": 900, "house:random": 1000, "house:greedy": 1400}
    played(season, worker, *bots)
    refit(season)
    for name, rating in bots.items():
        Rating.objects.filter(entry__bot__name=name).update(rating=rating)
    marks = {
        "low_bot": "house:random",
        "low_mark": 60,
        "high_bot": "house:greedy",
        "high_mark": 100,
    }
    set_marking(season, teacher, bars=[], **marks)


def send(teacher, route, content=None):
    data = (content or GRADEBOOK.format("", "")).encode()
    return Api(teacher).upload(f"{CLUB}/gradebook{route}", data, "Games.csv")


def test_the_api_lists_the_unmatched_both_ways_and_fills_the_rest(marked, teacher):
    preview = send(teacher, "?column=Quiz").json()
    assert [(line["outcome"], line["username"], line["mark"]) for line in preview["lines"]] == [
        ("no_person", None, None),
        ("filled", "ada", 91.7),
        ("doubtful", None, None),
        ("no_mark", "cy", None),
        ("unmatched", None, None),
    ]
    assert preview["missing"] == ["bo", "di"]
    assert preview["doubts"] == [
        "These marks are not from published finals. They come from the ladder.",
        "Cells that hold something already, and will be replaced: 1.",
        "The column may be out of 10, but the marks go up to 91.7.",
    ]
    for wrong, cause in ("5:di", "no candidate for row 5. It has these: bo"), ("bo", "ROW:USER"):
        assert cause in refusal(send(teacher, f"/filled?column=Bots&confirm={wrong}"))
    filled = send(teacher, "/filled?column=Bots&confirm=4:ada")
    assert filled.content.decode() == GRADEBOOK.format("91,7", "")
    assert "Games-provisional-marks.csv" in filled["Content-Disposition"]
    confirmed = send(teacher, "/filled?column=4&confirm=5:bo&decimal=point")
    assert confirmed.content.decode() == GRADEBOOK.format("91.7", "60")
    assert "4. Bots; 5. Quiz" in refusal(send(teacher, "/filled?column=Surname"))
    assert "No row" in refusal(send(teacher, "/filled?column=Bots", "Name,Bots\nNo Body,"))


def test_an_accounts_address_counts_once_it_is_verified(marked, season, teacher):
    bo = members.members_of(season.league).get(user__username="bo").user
    address = EmailAddress.objects.create(user=bo, email="b@x.org")
    for is_verified, outcome in (False, "unmatched"), (True, "filled"):
        address.verified = is_verified
        address.save()
        [line] = send(teacher, "", "Email,Bots\nB@x.org,").json()["lines"]
        assert line["outcome"] == outcome


def test_only_published_finals_come_without_a_warning(marked, season, teacher, worker):
    def source_and_warning():
        preview = send(teacher, "").json()
        return preview["source"], "not from published finals" in "".join(preview["doubts"])

    finals = start_finals(season, teacher)
    assert source_and_warning() == ("unfinished_finals", True)
    play_out(finals, worker)
    assert source_and_warning() == ("hidden_finals", True)
    Api(teacher).send("post", f"{CLUB}/finals/publish")
    assert source_and_warning() == ("published_finals", False)


def test_a_gradebook_makes_the_round_trip_in_a_browser(live_server, page, marked, teacher):
    name = settings.SESSION_COOKIE_NAME
    session = browser_of(teacher).cookies[name].value
    page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
    page.goto(f"{live_server.url}{CLUB}/results/")
    page.get_by_role("link", name="Fill in a gradebook").click()
    file = {
        "name": "Games.csv",
        "mimeType": "text/csv",
        "buffer": GRADEBOOK.format("", "-").encode(),
    }
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("not from published finals")).to_be_visible()
    expect(page.locator("#missing")).to_contain_text("Di Four")
    expect(page.get_by_role("row").filter(has_text=MARKUP)).to_contain_text("No contestant fits")

    page.get_by_label("Column for the marks").select_option(label="4. Bots")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_label("Write fractions as")).to_have_value("comma")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert accessibility_problems(page) == {}
    for bos_mark in "-", "60":
        with page.expect_download() as download:
            page.get_by_role("button", name="Download with the marks").click()
        assert download.value.path().read_bytes() == GRADEBOOK.format("91,7", bos_mark).encode()
        page.get_by_label("This row belongs to: Bo Two").check()
    doubtful = page.get_by_role("row").filter(has_text="This row belongs to: Bo Two")
    expect(doubtful).not_to_contain_text("60.0")
    doubtful.get_by_role("button", name="Confirm").click()
    expect(doubtful).to_contain_text("60.0")
    expect(doubtful).to_be_in_viewport()
    page.goto("about:blank")
