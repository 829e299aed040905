"""Finds the main cause of a costly move. `viewer/reasons.py` puts it into words."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from bullring import View
from bullring.engine import cheapest_row, heads_in, placements, row_for
from bullring_site.analysis.trials import Heads, Trial

Json = dict[str, Any]

PLAYED, BEST = 0, 1
"""These are the places of the two options in the trial that compares them."""
_LEAST_REMAINDER = 0.5
"""If the parts that the cause leaves out come to this many heads, all the parts are given."""


def main_cause(view: View, trial: Trial) -> Json:
    """Name the main part of the gap: this turn's heads, later turns', or the rivals'."""
    now, later, spared = parts = [
        float(heads[PLAYED].mean() - heads[BEST].mean())
        for heads in (trial.now, trial.later, -trial.rival)
    ]
    # A danger on the table teaches more than the network's estimates, so it counts double.
    if 2 * now > max(later, spared):
        named, cause = now, _cause_in_this_turn(view, trial)
    elif later >= spared:
        named, cause = later, _compared("board" if view.revealed else "kept", trial.later)
    else:
        named, cause = spared, _compared("rivals", trial.rival)
    if sum(map(abs, parts)) - abs(named) < _LEAST_REMAINDER:
        return cause
    # Without these, a row of 14 heads would not seem to agree with a gap of 3.
    return {**cause, "now": round(now, 1), "later": round(later, 1), "spared": round(spared, 1)}


def _cause_in_this_turn(view: View, trial: Trial) -> Json:
    if view.revealed:
        taken, cheaper = trial.now[:, 0].astype(int).tolist()
        return {"cause": "row", "row_heads": taken, "best_row_heads": cheaper}
    return {**_costliest_take(view, trial), "best_heads": _mean(trial.now[BEST])}


def _compared(cause: str, heads: Heads) -> Json:
    return {"cause": cause, "heads": _mean(heads[PLAYED]), "best_heads": _mean(heads[BEST])}


def _costliest_take(view: View, trial: Trial) -> Json:
    """Describe the way of taking a row that costs the played card most, over all the deals."""
    turns = trial.cards[:, PLAYED]
    heads_by_way = defaultdict(list)
    for cards in turns[:, trial.now[PLAYED] > 0].T.tolist():
        full_row, heads = _take(view, cards)
        heads_by_way[full_row].append(heads)
    full_row, taken = max(heads_by_way.items(), key=lambda way: sum(way[1]))
    cause = {"cause": "low"} if full_row is None else {"cause": "sixth", "row": full_row}
    chance = len(taken) / turns.shape[1]
    return {**cause, "chance": round(chance, 2), "row_heads": round(fmean(taken))}


def _take(view: View, cards: list[int]) -> tuple[int | None, int]:
    """Return the row on which the seat's card is sixth, or None if it is too low, and the heads."""
    lowest = min(cards)
    row_choice = cheapest_row(view.rows) if row_for(lowest, view.rows) is None else None
    own = next(each for each in placements(view.rows, cards, row_choice) if each.seat == view.seat)
    is_too_low = own.card == lowest and row_choice is not None
    return None if is_too_low else own.row, heads_in(own.taken)


def _mean(heads: Heads) -> float:
    # The network's estimate can stray a little below zero.
    return round(max(0.0, float(heads.mean())), 1)
