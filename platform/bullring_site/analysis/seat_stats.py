"""Turns a bot's counts and losses into figures a round, for `bullring stats` and for reports."""

from collections.abc import Sequence
from typing import NamedTuple

from bullring_referee.averages import RatioEstimate
from bullring_site.analysis.head_counts import CAUSES, HeadCounts
from bullring_site.analysis.losses import Json, RoundLoss, costliest, option_number


class Average(NamedTuple):
    """This is a number of heads a round."""

    value: float
    interval: tuple[float, float] | None
    """This is its 95% interval. There is none from a single game or match."""


class SeatStats:
    """These are one bot's figures.

    Rounds of one game or one match are more alike than others, so add all of them in one call:
    the intervals take each call for one independent observation.
    """

    def __init__(self, players: int) -> None:
        self.counts = HeadCounts([0] * players)
        self.analysed_rounds = 0
        self.costliest: list[Json] = []
        self._heads = RatioEstimate()
        self._lost = RatioEstimate()

    def add_counts(self, counts: HeadCounts) -> None:
        self.counts.add(counts)
        self._heads.add(sum(counts.by_cause.values()), counts.rounds)

    def add_losses(self, losses: Sequence[RoundLoss]) -> None:
        if not losses:
            return
        self.analysed_rounds += len(losses)
        self._lost.add(sum(loss.heads for loss in losses), sum(loss.share for loss in losses))
        decisions = [decision for loss in losses for decision in loss.decisions]
        self.costliest = costliest(self.costliest + decisions)

    @property
    def heads(self) -> Average:
        return _average(self._heads)

    @property
    def heads_lost(self) -> Average | None:
        """This is None if no decision of the bot's own was analysed."""
        return _average(self._lost) if self.analysed_rounds else None

    @property
    def by_cause(self) -> dict[str, float]:
        """These add up to `heads`."""
        return {cause: self.counts.by_cause[cause] / self.counts.rounds for cause in CAUSES}

    @property
    def by_turn(self) -> list[float | None]:
        """A turn that the bot never played itself has None."""
        pairs = zip(self.counts.by_turn, self.counts.own_turns, strict=True)
        return [heads / turns if turns else None for heads, turns in pairs]

    @property
    def by_filler(self) -> list[float | None]:
        """This means something only if all the games had one line-up."""
        rounds = self.counts.own_rounds
        return [heads / rounds if rounds else None for heads in self.counts.by_filler]

    def as_json(self) -> Json:
        lost = self.heads_lost
        return {
            "heads_per_round": self.heads.value,
            "heads_per_round_interval": self.heads.interval,
            "heads_by_cause": self.by_cause,
            "heads_by_turn": self.by_turn,
            "rounds_analysed": self.analysed_rounds,
            "heads_lost_per_round": lost.value if lost else None,
            "heads_lost_per_round_interval": lost.interval if lost else None,
        }


def decision_as_json(decision: Json) -> Json:
    """Describe a costly decision as people and commands name it, with everything counted from 1."""
    return {
        "game": decision["game"] + 1,
        "round": decision["round"] + 1,
        "turn": decision["turn"] + 1,
        "at_row_choice": decision["at_row_choice"],
        "played": option_number(decision, "played"),
        "best": option_number(decision, "best"),
        "heads_lost": decision["gap"],
        "blunder": decision["blunder"],
    }


def _average(estimate: RatioEstimate) -> Average:
    ends = estimate.interval
    return Average(estimate.value, (max(0.0, ends[0]), ends[1]) if ends else None)
