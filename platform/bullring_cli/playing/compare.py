"""`compare`."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from bullring.replay import FaultKind
from bullring_cli.errors import CommandError
from bullring_cli.playing.entrants import entrants, is_debugged
from bullring_cli.playing.play import INTERRUPTED
from bullring_cli.playing.pool import MatchPool, split
from bullring_cli.playing.progress import Meter
from bullring_cli.playing.results import Results, print_faults
from bullring_cli.playing.setting import Setting
from bullring_cli.words import counted
from bullring_referee.comparison import MIN_GAMES, Evidence
from bullring_referee.match import MatchOutcome
from bullring_referee.text import printable

_HEADLINES = {
    "better": "{new} is better than {old}.",
    "worse": "{new} is worse than {old}.",
    "equal": "{new} and {old} are equal, to within {margin:g} heads a round.",
    "undecided": "Undecided: {new} may be better or worse than {old}.",
}


def compare(
    versions: tuple[str, str],
    opponents: Sequence[str],
    setting: Setting,
    max_games: int,
    margin: float,
    *,
    as_json: bool,
) -> int:
    """Returns the exit code."""
    line_ups = [[version, *opponents] for version in versions]
    results = [Results(line_up) for line_up in line_ups]
    evidence = Evidence()
    with (
        entrants([*versions, *opponents], setting) as (new, old, *others),
        MatchPool(parallel=not is_debugged([new, old, *others])) as pool,
        Meter(None) as meter,
    ):
        outcomes = pool.play(
            (setting.spec(tables), [version, *others])
            for tables in split(max_games)
            for version in (new, old)
        )
        for pair in zip(outcomes, outcomes, strict=False):
            for names, version, result, outcome in zip(
                line_ups, (new, old), results, pair, strict=True
            ):
                meter.show_logs(names, [version, *others], outcome)
                _require_a_start(outcome, names)
                result.add(outcome)
            evidence += Evidence.between(pair[0].games, pair[1].games)
            meter.advance(len(pair[0].games), _gap(evidence))
            if evidence.verdict(margin) != "undecided":
                break
    if pool.interrupted:
        print(f"Stopped after {counted(evidence.games, 'game')}.", file=sys.stderr)
    seats = [result.as_json()["seats"] for result in results] if evidence.games else []
    summary = {
        "verdict": evidence.verdict(margin),
        "games": evidence.games,
        "gap": evidence.gap,
        "interval": evidence.interval,
        "margin": margin,
        "seed": setting.seed_text,
        "against": list(opponents),
        "new": seats[0][0] if seats else None,
        "old": seats[1][0] if seats else None,
    }
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        _print(summary, versions, evidence)
        print_faults([*seats[0], seats[1][0]] if seats else [])
    return INTERRUPTED if pool.interrupted else 0


def _require_a_start(outcome: MatchOutcome, line_up: Sequence[str]) -> None:
    """Two versions that never move would come out as equal."""
    for fault in outcome.games[0].faults:
        if fault.kind is FaultKind.START_FAILED:
            raise CommandError(f"{line_up[fault.seat]}: {outcome.seats[fault.seat].problem}")


def _gap(evidence: Evidence) -> str:
    if evidence.interval is None:
        return f"An interval needs {MIN_GAMES} games."
    low, high = evidence.interval
    return f"Gap: {evidence.gap:+.2f} heads a round (95%: {low:+.2f} to {high:+.2f})."


def _print(summary: dict[str, Any], versions: tuple[str, str], evidence: Evidence) -> None:
    new, old = versions
    lines = [
        _HEADLINES[summary["verdict"]].format(new=new, old=old, margin=summary["margin"]),
        _gap(evidence) + (f" A gap above zero favours {new}." if evidence.interval else ""),
        f"Each played the same {counted(evidence.games, 'game')} against "
        f"{', '.join(summary['against'])}. Seed: {summary['seed']}",
    ]
    print(printable("\n".join(lines)))
