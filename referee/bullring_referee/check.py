"""The trial that a version must pass before it plays."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bullring.engine import HAND_SIZE
from bullring_referee.limits import MAX_TABLES
from bullring_referee.match import Entrant, MatchOutcome, MatchSpec, play_match
from bullring_referee.match.faults import duration
from bullring_referee.match.stand_ins import Sparring

# Enough for 256 tables at the default limit. Slower bots are never given that many at once.
_TRIAL_SECONDS = 60
_LENIENT_FAULT_SHARE = 0.1


@dataclass(frozen=True)
class CheckOutcome:
    problem: str
    """Why the bot is rejected; empty if it passed."""
    log: str
    decision_seconds: float


def check_bot(
    bot: Entrant, spec: MatchSpec, cancelled: Callable[[], bool] = lambda: False
) -> CheckOutcome:
    """Two rounds at one table, then a round at many, under the spec's rules and limits."""
    alone = _trial(bot, _shortened(spec, tables=range(1), rounds=2), cancelled)
    if alone.problem:
        return alone
    round_seconds = (HAND_SIZE + 1) * max(alone.decision_seconds, 1e-6)
    tables = max(2, min(MAX_TABLES, int(_TRIAL_SECONDS / round_seconds)))
    crowded = _trial(bot, _shortened(spec, tables=range(1, tables + 1), rounds=1), cancelled)
    return replace(crowded, log=f"{alone.log}\n{crowded.log}")


def _shortened(spec: MatchSpec, *, tables: range, rounds: int) -> MatchSpec:
    return replace(spec, tables=tables, rules=replace(spec.rules, target=None, rounds=rounds))


def _trial(bot: Entrant, spec: MatchSpec, cancelled: Callable[[], bool]) -> CheckOutcome:
    line_up = [bot, *[Sparring()] * (spec.rules.players - 1)]
    outcome = play_match(spec, line_up, cancelled=cancelled)
    seat = outcome.seats[0]
    mean = seat.seconds / max(1, seat.decisions)
    heading = "== One table ==" if len(spec.tables) == 1 else f"== {len(spec.tables)} tables =="
    if _has_failed(outcome):
        return CheckOutcome(seat.problem, f"{heading}\n{seat.log}", mean)
    verdict = (
        f"[referee] Passed: {seat.decisions} decisions, at {duration(mean)} each "
        f"of the {duration(spec.limits.decision_seconds)} allowed.\n"
    )
    return CheckOutcome("", f"{heading}\n{seat.log.rstrip()}".rstrip() + f"\n{verdict}", mean)


def _has_failed(outcome: MatchOutcome) -> bool:
    faults = [fault for game in outcome.games for fault in game.faults]
    tolerated = _LENIENT_FAULT_SHARE * outcome.seats[0].decisions
    return any(fault.forfeit for fault in faults) or len(faults) > tolerated
