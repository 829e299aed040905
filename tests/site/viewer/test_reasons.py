import pytest
from django.utils import translation
from playwright.sync_api import expect

from bullring_site.viewer import offline, reasons
from bullring_site.viewer.reasons import reason
from tests.site.viewer.games import header_for, play

CARDS = {"at_row_choice": False, "options": [3, 89, 101], "played": 1, "best": 2}
ROWS = {"at_row_choice": True, "options": [0, 1, 2, 3], "played": 3, "best": 0}
PARTS = {"now": 26.0, "later": -3.5, "spared": -0.0}
BLUNDERS = [
    {**CARDS, "why": {"cause": "sixth", "chance": 0.62, "row": 2, "row_heads": 9, "best_heads": 0}},
    {**CARDS, "why": {"cause": "low", "chance": 1.0, "row_heads": 4, "best_heads": 0.4}},
    {**CARDS, "why": {"cause": "kept", "heads": 9.1, "best_heads": 5.2}},
    {**CARDS, "why": {"cause": "rivals", "heads": 2.0, "best_heads": 6.5}},
    {**ROWS, "why": {"cause": "row", "row_heads": 27, "best_row_heads": 1, **PARTS}},
    {**ROWS, "why": {"cause": "board", "heads": 9.1, "best_heads": 5.2}},
]


def test_a_reason_counts_rows_from_one_and_knows_plurals():
    assert reason(BLUNDERS[0]) == (
        "Why: 62% chance of being the sixth card on row 3, for about 9 heads. "
        "The 101 would take 0.0 heads now."
    )
    assert reason(BLUNDERS[4]) == (
        "Why: row 4 holds 27 heads, and row 1 only 1 head. "
        "In all: +26.0 this turn, \N{MINUS SIGN}3.5 later, 0.0 for sparing the rivals."
    )
    assert reason({**CARDS, "why": None}) == ""


@pytest.mark.parametrize("language", ["en", "uk"])
def test_the_page_words_each_cause_as_python_does(page, tmp_path, monkeypatch, language):
    assert {each["why"]["cause"] for each in BLUNDERS} == reasons.sentences().keys() - {"parts"}
    header = header_for(rounds=len(BLUNDERS))
    record = play(header)
    verdict = {"costs": [5, 5, 5, 5], "gap": 4, "error": 1, "blunder": True}
    analysis = [
        [[{**blunder, **verdict, "turn": turn_with_a_row_choice(round)}], [], [], []]
        for blunder, round in zip(BLUNDERS, record.game.rounds, strict=True)
    ]
    monkeypatch.setattr(offline, "analyse_game", lambda record: analysis)
    path = tmp_path / "game.html"
    text = offline.offline_page(header, [record], analysed=True, language=language)
    path.write_text(text, encoding="utf-8")
    page.emulate_media(reduced_motion="reduce")
    page.goto(path.as_uri())
    for blunder in BLUNDERS:
        page.keyboard.press("b")
        with translation.override(language):
            # The verdict is a live region, so a screen reader says the reason too.
            expect(page.locator(".v-verdict[aria-live=polite] .v-why")).to_have_text(
                reason(blunder)
            )


def turn_with_a_row_choice(round):
    return next(turn for turn, (_, row) in enumerate(round.turns) if row is not None)
