"""Turns a game into the document that the browser draws.

Each frame says what the engine changed in one step, so the browser needs no rules. Seats, rows,
rounds, turns and steps are numbered from 0. `docs/viewer-internals.md` lists the fields.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bullring.engine import ROW_CAPACITY, Game, Placement, Round, Rules, heads, heads_in, placements
from bullring.replay import GameRecord, Header
from bullring_site.viewer import reasons, wording

Json = dict[str, Any]


def game_document(
    header: Header,
    record: GameRecord,
    notes: Iterable[Mapping[str, Any]] = (),
    prints: Iterable[Mapping[str, Any]] = (),
) -> Json:
    """Return a finished game's document, ready for JSON, in the active language and with no seed.

    A note has `seat`, `round`, `turn`, `at_row_choice` and `text`. Pass only those that the reader
    may see; one for a move that was never made is left out. What a bot printed at a move has
    the same fields, and is shown as a note is.
    """
    story = _Story(header.rules)
    story.tell(record.game)
    story.end(record)
    return {
        **_document(story, record.game),
        "seats": _seats(header, record),
        "faults": _faults(record, story),
        "notes": _notes(notes, story)
        + [each | {"printed": True} for each in _notes(prints, story)],
    }


def unfinished_document(header: Header, game: Game, seat: int, revealed: Sequence[int]) -> Json:
    """Return the document of a game so far, as this seat saw it. Other hands are dealt as nulls.

    Give `revealed`, this turn's cards, while the seat has a row to choose.
    """
    story = _Story(header.rules, only_seat=seat)
    story.tell(game)
    if revealed:
        story.open_turn(len(game.rounds[-1].turns), revealed)
        story.low(seat)
    return {**_document(story, game), "seats": [{"bot": bot} for bot in header.bots]}


def _document(story: "_Story", game: Game) -> Json:
    return {
        "target": game.rules.target,
        "rounds": game.rules.rounds or len(game.rounds),
        "capacity": ROW_CAPACITY,
        "heads": [0, *map(heads, game.rules.cards)],
        "frames": story.frames,
        "sentences": list(story.sentences),
        "faults": [],
        "notes": [],
        "labels": {
            **wording.labels(),
            "analysis": wording.analysis_labels(),
            "reasons": reasons.sentences(),
            "rowHeads": reasons.row_heads(),
        },
    }


class _Move(NamedTuple):
    round: int
    turn: int
    seat: int
    at_row_choice: bool


class _Story:
    """A story gathers a game's frames, and the steps that show each move."""

    def __init__(self, rules: Rules, only_seat: int | None = None) -> None:
        self.frames: list[Json] = []
        self.sentences: dict[str, int] = {}
        self.steps: dict[_Move, list[int]] = {}
        self._rules = rules
        self._only_seat = only_seat

    def tell(self, game: Game) -> None:
        for number, round in enumerate(game.rounds):
            if number:
                self._add("score", wording.round_over(self._rules))
            self._round(number, round)

    def open_turn(self, turn: int, cards: Sequence[int]) -> list[int]:
        """Add the frames in which the cards are chosen and revealed, and return their steps."""
        order = sorted(range(len(cards)), key=cards.__getitem__)
        return [
            self._add("choose", wording.choose(), turn=turn, cards=list(cards)),
            self._add("reveal", wording.reveal(), order=order),
        ]

    def low(self, seat: int) -> int:
        """Add the frame in which the seat's card is lower than every row, and return its step."""
        return self._add("low", wording.low(self._rules), seat=seat)

    def _round(self, number: int, round: Round) -> None:
        hands = [
            sorted(hand) if self._only_seat in (None, seat) else [None] * len(hand)
            for seat, hand in enumerate(round.deal.hands)
        ]
        self._add("deal", wording.deal(), round=number, rows=list(round.deal.rows), hands=hands)
        rows: tuple[tuple[int, ...], ...] = tuple((card,) for card in round.deal.rows)
        for turn, (cards, row_choice) in enumerate(round.turns):
            placed = list(placements(rows, cards, row_choice))
            opening = self.open_turn(turn, cards)
            for placement in placed:
                is_low = row_choice is not None and placement is placed[0]
                steps = self._placement(placement, is_low=is_low)
                move = _Move(number, turn, placement.seat, at_row_choice=False)
                self.steps[move] = opening + steps
                if is_low:
                    self.steps[move._replace(at_row_choice=True)] = steps
            rows = placed[-1].rows_after

    def _placement(self, placement: Placement, *, is_low: bool) -> list[int]:
        seat = placement.seat
        row = placement.row
        if not placement.taken:
            fills_row = len(placement.rows_after[row]) == ROW_CAPACITY
            return [self._add("place", wording.place(fills_row=fills_row), seat=seat, row=row)]
        # A row taken gets two steps, so that the reason is on the table before the row leaves it.
        if is_low:
            reason = self.low(seat)
        else:
            reason = self._add("sixth", wording.sixth(), seat=seat, row=row)
        cost = heads_in(placement.taken)
        return [reason, self._add("take", wording.take(cost), seat=seat, row=row, heads=cost)]

    def end(self, record: GameRecord) -> None:
        winners = [seat for seat, place in enumerate(record.places) if place == 1]
        if not winners:
            self._add("end", wording.no_winner(), winners=[])
            return
        total = record.game.totals[winners[0]]
        self._add("end", wording.win(total, shared=len(winners) > 1), winners=winners, heads=total)

    def _add(self, kind: str, sentence: str, **changes: Any) -> int:
        """Add a frame, and return its step."""
        say = self.sentences.setdefault(sentence, len(self.sentences))
        self.frames.append({"kind": kind, "say": say, **changes})
        return len(self.frames) - 1


def _seats(header: Header, record: GameRecord) -> list[Json]:
    results = zip(header.bots, record.game.totals, record.places, strict=True)
    return [
        {"bot": bot, "total": total, "place": place, "forfeited": seat in record.forfeited}
        for seat, (bot, total, place) in enumerate(results)
    ]


def _faults(record: GameRecord, story: _Story) -> list[Json]:
    return [
        {
            "seat": fault.seat,
            "steps": story.steps[_Move(fault.round, fault.turn, fault.seat, fault.at_row_choice)],
            "forfeit": fault.forfeit,
            "text": wording.fault(fault),
        }
        for fault in record.faults
    ]


def _notes(notes: Iterable[Mapping[str, Any]], story: _Story) -> list[Json]:
    return [
        {"seat": note["seat"], "steps": steps, "text": note["text"]}
        for note in notes
        if (steps := story.steps.get(_Move(*(note[field] for field in _Move._fields))))
    ]
