"""These tags work out the geometry of a report's charts, which the templates draw as SVG.

Each takes the summary of the version that the page is about, and those of the bots above it.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from statistics import fmean
from typing import Any, NamedTuple

from django import template
from django.urls import reverse

from bullring.engine import HAND_SIZE
from bullring_site.analysis.losses import viewer_fragment
from bullring_site.analysis.seat_stats import Average, decision_as_json
from bullring_site.bots.models import Bot
from bullring_site.pages.rating_axis import IntervalBar, length
from bullring_site.reports.reading import Meetings, Summary
from bullring_site.viewer.reasons import reason

register = template.Library()

OPPONENTS = 10


class Segment(NamedTuple):
    """A segment of a bar starts at `x`. That and `width` are SVG lengths."""

    kind: str
    heads: float
    x: str
    width: str


class Column(NamedTuple):
    """A column stands for some heads. `y` and `height` are SVG lengths."""

    heads: float
    y: str
    height: str


class OpponentBar(NamedTuple):
    """This is what some bots took a round at an opponent's tables, and how much after its card."""

    rounds: float
    heads: float
    heads_after_it: float
    width: str
    width_after_it: str


@register.inclusion_tag("reports/causes.html")
def heads_by_cause(own: Summary, rivals: Sequence[Summary]) -> dict[str, Any]:
    summaries = _best_first(own, rivals)
    most = _scale(each.stats.heads.value for each in summaries)
    return _page_of(own) | {
        "rows": [(each, _segments(each.stats.by_cause, most)) for each in summaries],
        "has_faults": any(each.stats.by_cause["after_fault"] for each in summaries),
    }


@register.inclusion_tag("reports/turns.html")
def heads_by_turn(own: Summary, rivals: Sequence[Summary]) -> dict[str, Any]:
    mine = own.stats.by_turn
    theirs = [_mean(rival.stats.by_turn[turn] for rival in rivals) for turn in range(HAND_SIZE)]
    most = _scale(heads or 0 for heads in mine + theirs)
    summaries = _best_first(own, rivals)
    return {
        "turns": [
            [_column(heads, most) for heads in pair] for pair in zip(mine, theirs, strict=True)
        ],
        "has_rivals": bool(rivals),
        "summaries": summaries,
        "numbers": list(zip(*(each.stats.by_turn for each in summaries), strict=True)),
    }


@register.inclusion_tag("reports/opponents.html")
def heads_by_opponent(own: Summary, rivals: Sequence[Summary]) -> dict[str, Any]:
    met = [bot_id for bot_id, meetings in own.meetings.items() if meetings.rounds]
    most_met = sorted(met, key=lambda bot_id: (-own.meetings[bot_id].rounds, bot_id))[:OPPONENTS]
    pairs = {
        bot_id: (own.meetings[bot_id], _pooled_meetings(rivals, bot_id)) for bot_id in most_met
    }
    most = _scale(
        each.heads / each.rounds for pair in pairs.values() for each in pair if each.rounds
    )
    bots = Bot.objects.in_bulk(most_met)
    most_met.sort(key=lambda bot_id: -own.meetings[bot_id].heads / own.meetings[bot_id].rounds)
    return _page_of(own) | {
        "rows": [
            (bots[bot_id], *(_opponent_bar(each, most) for each in pairs[bot_id]))
            for bot_id in most_met
        ],
        "has_rivals": bool(rivals),
        "is_cut": len(met) > OPPONENTS,
    }


@register.inclusion_tag("reports/losses.html")
def heads_lost(own: Summary, rivals: Sequence[Summary]) -> dict[str, Any]:
    losses = [(each, lost) for each in _best_first(own, rivals) if (lost := each.stats.heads_lost)]
    most = 1.05 * _scale(_ends(lost)[1] for _summary, lost in losses)
    return _page_of(own) | {
        "rows": [(each, lost, _interval_bar(lost, most)) for each, lost in losses]
    }


@register.inclusion_tag("reports/costliest.html")
def costliest_decisions(own: Summary) -> dict[str, Any]:
    slug = own.entry.season.league.slug
    return {
        "decisions": [
            decision_as_json(each)
            | {
                "match": each["match"],
                "why": reason(each),
                "url": reverse("game", args=[slug, each["match"], each["game"] + 1])
                + viewer_fragment(each, each["seat"]),
            }
            for each in own.costliest
        ]
    }


def _page_of(own: Summary) -> dict[str, Any]:
    return {"own": own, "season": own.entry.season, "league": own.entry.season.league}


def _best_first(own: Summary, rivals: Sequence[Summary]) -> list[Summary]:
    return [*reversed(rivals), own]


def _scale(heads: Iterable[float]) -> float:
    """Return the number of heads that fills a chart. It is never zero."""
    return max(heads, default=0) or 1


def _mean(figures: Iterable[float | None]) -> float | None:
    known = [each for each in figures if each is not None]
    return fmean(known) if known else None


def _segments(by_cause: dict[str, float], most: float) -> list[Segment]:
    starts = accumulate(by_cause.values(), initial=0.0)
    return [
        Segment(cause, heads, length(start / most), length(heads / most))
        for (cause, heads), start in zip(by_cause.items(), starts, strict=False)
    ]


def _column(heads: float | None, most: float) -> Column | None:
    return None if heads is None else Column(heads, length(1 - heads / most), length(heads / most))


def _pooled_meetings(summaries: Sequence[Summary], bot_id: int) -> Meetings:
    found = [each.meetings[bot_id] for each in summaries if bot_id in each.meetings]
    return Meetings(
        rounds=sum(each.rounds for each in found),
        heads=sum(each.heads for each in found),
        heads_after_it=sum(each.heads_after_it for each in found),
    )


def _opponent_bar(meetings: Meetings, most: float) -> OpponentBar | None:
    if not meetings.rounds:
        return None
    heads = meetings.heads / meetings.rounds
    after_it = meetings.heads_after_it / meetings.rounds
    return OpponentBar(
        meetings.rounds, heads, after_it, length(heads / most), length(after_it / most)
    )


def _ends(average: Average) -> tuple[float, float]:
    return average.interval or (average.value, average.value)


def _interval_bar(average: Average, most: float) -> IntervalBar:
    low, high = _ends(average)
    return IntervalBar(*(length(each / most) for each in (low, average.value, high)))
