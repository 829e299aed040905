import json
from dataclasses import replace

import pytest
from django.utils import translation

from bullring.engine import Deal, Game, Rules
from bullring.replay import FaultKind, GameRecord
from bullring_site.viewer import wording
from bullring_site.viewer.frames import game_document
from tests.site.viewer.games import fault, first_row_choice, header_for, note, play, shared_win


def sentence(document, frame):
    return document["sentences"][frame["say"]]


def kinds(document, steps):
    return [document["frames"][step]["kind"] for step in steps]


@pytest.mark.parametrize(
    "header",
    [
        header_for(2),
        header_for(10),
        header_for(3, rounds=2, deck="tactics"),
        header_for(5, automatic_rows=True),
    ],
)
def test_the_frames_add_up_to_the_result(header):
    record = play(header)
    document = json.loads(json.dumps(game_document(header, record)))
    totals = [0] * header.rules.players
    for frame in document["frames"]:
        if frame["kind"] == "take":
            totals[frame["seat"]] += frame["heads"]
    assert totals == record.game.totals == [seat["total"] for seat in document["seats"]]
    assert [seat["place"] for seat in document["seats"]] == record.places
    assert document["frames"][-1]["heads"] == min(totals)


def test_a_known_opening_is_told_card_by_card():
    turns = [(61, 14, 44, 15), (36, 30, 26, 21), (3, 9, 68, 83)]
    hands = tuple(
        (*played, *range(start, start + 7))
        for played, start in zip(zip(*turns, strict=True), (45, 70, 84, 91), strict=True)
    )
    game = Game(Rules(rounds=1))
    round = game.start_round(Deal((12, 37, 43, 58), hands))
    for cards, row_choice in zip(turns, (None, None, 1), strict=True):
        round.play(cards, row_choice)
    document = game_document(header_for(rounds=1), GameRecord(0, game))
    told = [
        (frame["kind"], *(frame[key] for key in ("seat", "row", "heads") if key in frame))
        for frame in document["frames"]
    ]
    assert told[7:18] == [
        ("choose",),
        ("reveal",),
        ("place", 3, 0),
        ("place", 2, 0),
        ("sixth", 1, 0),
        ("take", 1, 0, 6),
        ("place", 0, 0),
        ("choose",),
        ("reveal",),
        ("low", 0),
        ("take", 0, 1, 1),
    ]
    assert "is now full" in sentence(document, document["frames"][10])
    assert "%(heads)s heads." in sentence(document, document["frames"][12])
    assert "%(heads)s head." in sentence(document, document["frames"][17])


def test_the_seed_leaves_no_trace():
    header = header_for()
    record = play(header)
    assert game_document(header, record) == game_document(replace(header, seed=b""), record)


def test_a_whole_game_at_ten_seats_is_small():
    header = header_for(10)
    assert len(json.dumps(game_document(header, play(header)))) < 40_000


def test_notes_go_with_their_moves_and_others_are_dropped():
    header = header_for(rounds=1)
    record = play(header)
    seat, turn = first_row_choice(record)
    notes = [
        note(seat, 0, turn, "card"),
        note(seat, 0, turn, "row", at_row_choice=True),
        note((seat + 1) % 4, 0, turn, "chose no row", at_row_choice=True),
        note(seat, 5, 0, "no such round"),
    ]
    document = game_document(header, record, iter(notes))
    assert [(each["text"], kinds(document, each["steps"])) for each in document["notes"]] == [
        ("card", ["choose", "reveal", "low", "take"]),
        ("row", ["low", "take"]),
    ]


def test_a_lenient_fault_at_a_row_choice_is_marked_there():
    header = header_for(rounds=1, lenient=True)
    seat, turn = first_row_choice(play(header))
    slip = fault(seat, 0, turn, kind=FaultKind.ILLEGAL_MOVE, at_row_choice=True, forfeit=False)
    document = game_document(header, play(header, faults=[slip]))
    [marked] = document["faults"]
    assert kinds(document, marked["steps"]) == ["low", "take"]
    assert marked["text"].endswith("illegal move. The referee takes the cheapest row for it.")
    assert not document["seats"][seat]["forfeited"]


def test_every_kind_of_fault_has_its_own_words():
    assert len({wording.fault(fault(0, 0, 0, kind=kind)) for kind in FaultKind}) == len(FaultKind)


def test_the_ending_names_every_winner_or_none():
    header = header_for(2, rounds=1)
    tied = game_document(header, shared_win(header))
    assert tied["frames"][-1]["winners"] == [0, 1]
    assert "share first place" in sentence(tied, tied["frames"][-1])
    void = game_document(header, play(header, faults=[fault(0, 0, 0), fault(1, 0, 3)]))
    assert "no winner" in sentence(void, void["frames"][-1])


def test_every_text_is_translated_when_the_document_is_made(monkeypatch):
    monkeypatch.setattr(translation._trans, "gettext", lambda text: f"«{text}»")
    monkeypatch.setattr(translation._trans, "ngettext", lambda one, many, count: f"«{many}»")
    monkeypatch.setattr(translation._trans, "npgettext", lambda _, one, many, count: f"«{many}»")
    header = header_for()
    document = game_document(header, play(header, faults=[fault(0, 0, 0)]))
    labels = document["labels"].pop("rowHeads")
    for group in "analysis", "reasons":
        labels += document["labels"].pop(group).values()
    labels += document["labels"].values()
    texts = [*document["sentences"], *labels, document["faults"][0]["text"]]
    assert [text for text in texts if not text.startswith("«")] == []
