"""Adds up a report's findings, as its matches and bots stand at the time of reading."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from bullring_site.analysis.head_counts import HeadCounts
from bullring_site.analysis.losses import Json, RoundLoss, costliest
from bullring_site.analysis.seat_stats import SeatStats
from bullring_site.bots.models import Entry
from bullring_site.matches.models import Seat
from bullring_site.reports.asking import unfinished_reports
from bullring_site.reports.models import Finding, Report
from bullring_site.reports.sources import RIVALS, ratings_above, valid_findings


@dataclass
class Meetings:
    """These are a bot's sums over the rounds that it played at one opponent's tables."""

    rounds: float = 0
    heads: int = 0
    heads_after_it: int = 0
    """It took this many of them with a sixth card, where the opponent had played the fifth."""


class Summary:
    """A summary holds all that a report says. It has losses only once the report is ready."""

    def __init__(self, entry: Entry, report: Report, findings: list[Finding]) -> None:
        self.entry = entry
        self.report = report
        self.matches = len(findings)
        self.stats = SeatStats(entry.season.seats)
        self.meetings: defaultdict[int, Meetings] = defaultdict(Meetings)
        """These are by the id of the opponent's bot."""
        line_ups = _line_ups(findings)
        watchable: list[Json] = []
        for finding in findings:
            counts = HeadCounts(**finding.counts)
            self.stats.add_counts(counts)
            self._add_meetings(counts, line_ups[finding.seat.match_id])
            if report.is_ready:
                losses = [RoundLoss(**loss) for loss in finding.losses]
                self.stats.add_losses(losses)
                watchable += _watchable_decisions(finding.seat, losses)
        self.costliest = costliest(watchable)
        """Each of these decisions also has its `match`, as an id, and its `seat`."""

    def _add_meetings(self, counts: HeadCounts, line_up: list[int]) -> None:
        for bot_id in set(line_up) - {self.entry.bot_id}:
            meetings = self.meetings[bot_id]
            meetings.rounds += counts.own_rounds
            meetings.heads += sum(counts.by_turn)
            fillers = zip(line_up, counts.by_filler, strict=True)
            meetings.heads_after_it += sum(heads for bot, heads in fillers if bot == bot_id)


class Progress(NamedTuple):
    """This tells how far the reports are that an entry's page is waiting for."""

    is_own: bool
    """This is false if only those of the bots above it are left."""
    reports_ahead: int


def summary_of(entry: Entry) -> Summary | None:
    """Return the entry's report that is ready, or else the counts of one that is being made."""
    report = _counted_reports().filter(entry=entry).order_by("pk").first()
    if report is None:
        return None
    findings = list(valid_findings(report).select_related("seat__match").order_by("pk"))
    return Summary(entry, report, findings) if findings else None


def summaries_above(entry: Entry) -> list[Summary]:
    """Return the summaries of the nearest bots above the entry that have one, the nearest first."""
    nearest = ratings_above(entry).filter(entry__in=_counted_reports().values("entry"))[:RIVALS]
    return [summary for rating in nearest if (summary := summary_of(rating.entry))]


def progress_of(entry: Entry) -> Progress | None:
    """Return None if no report that the entry's page would show is being made."""
    rival_ids = ratings_above(entry).values_list("entry", flat=True)[:RIVALS]
    queue = unfinished_reports()
    own = queue.filter(entry=entry).first()
    awaited = own or queue.filter(entry__in=list(rival_ids)).first()
    if awaited is None:
        return None
    return Progress(is_own=own is not None, reports_ahead=queue.filter(pk__lt=awaited.pk).count())


def _counted_reports() -> QuerySet[Report]:
    return Report.objects.exclude(stage=Report.Stage.COUNTING)


def _line_ups(findings: list[Finding]) -> dict[int, list[int]]:
    """Return the ids of each match's bots, by seat."""
    seats = Seat.objects.filter(match__in=[finding.seat.match_id for finding in findings])
    line_ups = defaultdict(list)
    for match_id, bot_id in seats.order_by("index").values_list("match", "bot"):
        line_ups[match_id].append(bot_id)
    return line_ups


def _watchable_decisions(seat: Seat, losses: list[RoundLoss]) -> list[Json]:
    if not seat.match.replay:
        return []
    place = {"match": seat.match_id, "seat": seat.index}
    return [decision | place for loss in losses for decision in loss.decisions]
