"""Samples a seat's rounds, and adds up what the analysis says that it lost in each."""

import heapq
from collections.abc import Iterable
from random import Random
from typing import Any, NamedTuple

from bullring.engine import HAND_SIZE
from bullring.replay import GameRecord
from bullring_site.analysis.estimates import analyse_round
from bullring_site.analysis.head_counts import turns_played_by_bot

Json = dict[str, Any]

COSTLIEST = 10
"""A report lists this many decisions."""
_LEAST_LISTED_HEADS = 0.1
_CARD_CHOICES = HAND_SIZE - 1
"""The last card of a round is no choice."""


class SampledRound(NamedTuple):
    game: int
    """This is the game's position in its replay. It and `round` count from 0."""
    round: int
    record: GameRecord


class RoundSample:
    """This draws up to `size` of a seat's rounds by lot, from games that it is shown one by one.

    The same games always give the same sample. All seats draw the same lots, so their samples
    differ only in rounds that the referee played for one of them.
    """

    def __init__(self, seat: int, size: int) -> None:
        self.offered = 0
        """The bot chose a card in this many of the rounds so far."""
        self._seat = seat
        self._size = size
        self._lots = Random(0)
        self._heap: list[tuple[float, SampledRound]] = []

    def offer(self, game: int, record: GameRecord) -> None:
        for round in range(len(record.game.rounds)):
            lot = self._lots.random()
            turns = turns_played_by_bot(record, round, self._seat)
            if turns and turns[0] < _CARD_CHOICES:
                self.offered += 1
                push = heapq.heappush if len(self._heap) < self._size else heapq.heappushpop
                push(self._heap, (lot, SampledRound(game, round, record)))

    @property
    def rounds(self) -> list[SampledRound]:
        """These are the rounds that were drawn, in the order of play."""
        return sorted(sampled for _lot, sampled in self._heap)


class RoundLoss(NamedTuple):
    """This is the analysis's verdict on one seat's round. It can be stored as JSON."""

    heads: float
    share: float
    """The bot made this share of the round's choices of a card itself."""
    decisions: list[Json]
    """These lost something. Each is as `analyse_round` gives it, with its `game` and `round`."""


def loss_in(sampled: SampledRound, seat: int) -> RoundLoss:
    decisions = analyse_round(sampled.record, sampled.round, seat)
    place = {"game": sampled.game, "round": sampled.round}
    return RoundLoss(
        heads=sum(decision["gap"] for decision in decisions),
        share=sum(not decision["at_row_choice"] for decision in decisions) / _CARD_CHOICES,
        decisions=[place | decision for decision in decisions if decision["gap"] > 0],
    )


def costliest(decisions: Iterable[Json]) -> list[Json]:
    """Return the decisions that lost the most, the worst first."""
    costly = (decision for decision in decisions if decision["gap"] >= _LEAST_LISTED_HEADS)
    return heapq.nlargest(COSTLIEST, costly, key=lambda decision: decision["gap"])


def option_number(decision: Json, which: str) -> int:
    """Return the card that was `played` or `best`, or at a row choice the row, counted from 1."""
    option: int = decision["options"][decision[which]]
    return option + 1 if decision["at_row_choice"] else option


def viewer_fragment(decision: Json, seat: int) -> str:
    """Return the end of an address that opens a game's viewer at the decision, analysed."""
    row = "&row=1" if decision["at_row_choice"] else ""
    when = f"round={decision['round'] + 1}&turn={decision['turn'] + 1}{row}"
    return f"#{when}&seat={seat + 1}&analysis={seat + 1}"
