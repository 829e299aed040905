"""Makes the reports in the queue, in steps of about a tenth of a second.

Each step is stored as it ends, and gives the same result whoever takes it. So a restart loses at
most one, and two schedulers do no harm.
"""

import io
import logging
from collections.abc import Callable
from dataclasses import asdict
from datetime import timedelta

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from bullring.replay import ReplayReader
from bullring_site.analysis.head_counts import HeadCounts, count_heads
from bullring_site.analysis.losses import RoundSample, SampledRound, loss_in
from bullring_site.common.files import read_file
from bullring_site.common.storage import StorageError
from bullring_site.reports.asking import unfinished_reports
from bullring_site.reports.models import Finding, Report

ROUNDS_COUNTED = 1800
ROUNDS_ANALYSED = 60
"""A report's matches have equal shares of this, and of `ROUNDS_COUNTED`."""
_ROUNDS_COUNTED_IN_A_STEP = 300
PATIENCE = timedelta(hours=1)
"""A report waits this long for a replay that the storage cannot give, and then does without."""

logger = logging.getLogger(__name__)


def take_step() -> bool:
    """Do the next step of some report, and return whether there was one to do.

    Counting is quick and gives most of a report, so all counting goes before any analysis.
    """
    queue = unfinished_reports()
    if report := queue.filter(stage=Report.Stage.COUNTING).first():
        findings = report.findings.filter(counts__isnull=True)
        if finding := findings.select_related("seat__match").first():
            _work_on(finding, _count)
        else:
            counting = Report.objects.filter(pk=report.pk, stage=Report.Stage.COUNTING)
            counting.update(stage=Report.Stage.ANALYSING)
    elif report := queue.filter(stage=Report.Stage.ANALYSING).first():
        findings = report.findings.filter(rounds_left__gt=0)
        if finding := findings.select_related("seat__match").first():
            _work_on(finding, _analyse_next_round)
        else:
            _finish(report)
    return report is not None


def _work_on(finding: Finding, step: Callable[[Finding, ReplayReader], None]) -> None:
    """Take the step, or else leave the match out, so that it cannot hold up the queue."""
    match = finding.seat.match
    if not match.replay:  # It has been pruned since the report was asked for.
        _leave_out(finding)
        return
    try:
        step(finding, ReplayReader(io.BytesIO(read_file(match.replay))))
    except (OperationalError, InterfaceError):
        raise  # An outage passes, and the scheduler tries again.
    except Exception as error:
        if isinstance(error, StorageError) and timezone.now() < finding.report.asked_at + PATIENCE:
            raise
        logger.exception("Report %d leaves out match %d.", finding.report_id, match.pk)
        _leave_out(finding)


def _leave_out(finding: Finding) -> None:
    Finding.objects.filter(pk=finding.pk).delete()


def _count(finding: Finding, replay: ReplayReader) -> None:
    """Count the match's first games, and draw rounds from them. Its deals are in no order."""
    matches = max(1, finding.report.findings.count())
    enough = min(ROUNDS_COUNTED / matches, _ROUNDS_COUNTED_IN_A_STEP)
    seat = finding.seat.index
    counts = HeadCounts([0] * replay.header.rules.players)
    sample = RoundSample(seat, max(1, round(ROUNDS_ANALYSED / matches)))
    for game, record in enumerate(replay):
        counts.add(count_heads(record)[seat])
        sample.offer(game, record)
        if counts.rounds >= enough:
            break
    rounds = [[sampled.game, sampled.round] for sampled in sample.rounds]
    uncounted = Finding.objects.filter(pk=finding.pk, counts__isnull=True)
    uncounted.update(counts=asdict(counts), sample=rounds, rounds_left=len(rounds))


def _analyse_next_round(finding: Finding, replay: ReplayReader) -> None:
    game, round = finding.sample[len(finding.losses)]
    loss = loss_in(SampledRound(game, round, replay.game(game)), finding.seat.index)
    unchanged = Finding.objects.filter(pk=finding.pk, rounds_left=finding.rounds_left)
    unchanged.update(losses=[*finding.losses, loss._asdict()], rounds_left=finding.rounds_left - 1)


@transaction.atomic
def _finish(report: Report) -> None:
    """Put the report in the place of the entry's old one, unless no replay could be read."""
    if not report.findings.exists():
        Report.objects.filter(pk=report.pk).delete()
        return
    Report.objects.filter(entry=report.entry_id, pk__lt=report.pk).delete()
    Report.objects.filter(pk=report.pk).update(stage=Report.Stage.READY)
