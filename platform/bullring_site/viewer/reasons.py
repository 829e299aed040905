"""Words why a blunder or another costly move loses heads, in the active language.

The analysis gives the cause as data, so that one remembered answer serves every language. A page
fills `sentences` in the browser, and `reason` does the same here.
"""

from collections.abc import Mapping
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import npgettext

from bullring.engine import ROW_CAPACITY, heads
from bullring.engine.rules import HIGHEST_CARD

_MOST_ROW_HEADS = sum(sorted(map(heads, range(1, HIGHEST_CARD + 1)))[-ROW_CAPACITY:])


def sentences() -> dict[str, str]:
    """Return the sentence for each cause, and one that may follow it.

    Expected heads have a decimal, so they need no plural.
    """
    return {
        "sixth": _(
            "Why: %(chance)s chance of being the sixth card on row %(row)s, for about "
            "%(row_heads)s. The %(best)s would take %(best_heads)s heads now."
        ),
        "low": _(
            "Why: %(chance)s chance of being too low for every row, for %(row_heads)s. "
            "The %(best)s would take %(best_heads)s heads now."
        ),
        "row": _(
            "Why: row %(played)s holds %(row_heads)s, and row %(best)s only %(best_row_heads)s."
        ),
        "kept": _(
            "Why: it spends the %(played)s and keeps the %(best)s. Later turns should then cost "
            "%(heads)s heads, against %(best_heads)s the other way round."
        ),
        "board": _(
            "Why: the rows that it leaves suit the hand badly. Later turns should cost "
            "%(heads)s heads, against %(best_heads)s after taking row %(best)s."
        ),
        "rivals": _(
            "Why: it lets the others off. An average rival should take %(heads)s heads, "
            "against %(best_heads)s after the best move."
        ),
        "parts": _(
            "In all: %(now)s this turn, %(later)s later, %(spared)s for sparing the rivals."
        ),
    }


def row_heads() -> list[str]:
    """Return "0 heads", "1 head" and so on, as far as a row can hold."""
    return [
        npgettext("held or taken", "%(heads)s head", "%(heads)s heads", count) % {"heads": count}
        for count in range(_MOST_ROW_HEADS + 1)
    ]


def reason(decision: Mapping[str, Any]) -> str:
    """Return why an analysed decision loses heads, or "" if it loses too few to explain."""
    why = decision.get("why")
    if not why:
        return ""
    values = {name: _format(name, value) for name, value in why.items() if name != "cause"}
    first_number = 1 if decision["at_row_choice"] else 0
    for name in "played", "best":
        values[name] = str(decision["options"][decision[name]] + first_number)
    names = [why["cause"], "parts"] if "now" in why else [why["cause"]]
    return " ".join(sentences()[name] % values for name in names)


def _format(name: str, value: float) -> str:
    if name == "chance":
        return f"{value:.0%}"
    if name == "row":
        return str(value + 1)
    if name.endswith("row_heads"):
        return row_heads()[int(value)]
    size = number_format(abs(value), decimal_pos=1)
    if name in ("now", "later", "spared") and value:
        return ("+" if value > 0 else "\N{MINUS SIGN}") + size
    return size
