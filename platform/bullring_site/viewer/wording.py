"""Words everything that the viewer's scripts say, in the active language.

Placeholders are left for the browser to fill, so that a document holds each sentence once.
"""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bullring.engine import Rules
from bullring.replay import Fault, FaultKind


def deal() -> str:
    return _(
        "Each seat is dealt ten cards, and four more start the rows. "
        "The aim is to take the fewest bull heads."
    )


def choose() -> str:
    return _("Each seat chooses a card and lays it face down.")


def reveal() -> str:
    return _("The cards are revealed together, and will be placed lowest first: %(cards)s.")


def place(*, fills_row: bool) -> str:
    if fills_row:
        return _("%(bot)s places the %(card)s after the %(end)s. Row %(row)s is now full.")
    return _(
        "%(bot)s places the %(card)s in row %(row)s, after the %(end)s: "
        "the closest last card below it."
    )


def sixth() -> str:
    return _("%(bot)s must place the %(card)s after the %(end)s, as the sixth card of row %(row)s.")


def low(rules: Rules) -> str:
    if rules.automatic_rows:
        return _(
            "The %(card)s is lower than every row’s last card, "
            "so %(bot)s must take the cheapest row."
        )
    return _(
        "The %(card)s is lower than every row’s last card, so %(bot)s must choose a row to take."
    )


def take(heads: int) -> str:
    return ngettext(
        "%(bot)s takes row %(row)s, with %(heads)s head. The %(card)s starts the row afresh.",
        "%(bot)s takes row %(row)s, with %(heads)s heads. The %(card)s starts the row afresh.",
        heads,
    )


def round_over(rules: Rules) -> str:
    if rules.target is None:
        return _("Round %(round)s of %(rounds)s is over. The deck is shuffled for the next.")
    return ngettext(
        "Round %(round)s is over. No seat has reached %(target)s head, so the game goes on.",
        "Round %(round)s is over. No seat has reached %(target)s heads, so the game goes on.",
        rules.target,
    )


def win(heads: int, *, shared: bool) -> str:
    if shared:
        return ngettext(
            "The game is over. %(bots)s share first place, with %(heads)s head each.",
            "The game is over. %(bots)s share first place, with %(heads)s heads each.",
            heads,
        )
    return ngettext(
        "The game is over. %(bots)s wins, with %(heads)s head.",
        "The game is over. %(bots)s wins, with %(heads)s heads.",
        heads,
    )


def no_winner() -> str:
    return _("The game is over. Every seat forfeited, so there is no winner.")


def fault(fault: Fault) -> str:
    return f"{_cause(fault.kind)} {_consequence(fault)}"


def _cause(kind: FaultKind) -> str:
    return {
        FaultKind.START_FAILED: _("%(bot)s failed to start."),
        FaultKind.CRASHED: _("%(bot)s crashed."),
        FaultKind.OUT_OF_TIME: _("%(bot)s ran out of time."),
        FaultKind.OUT_OF_MEMORY: _("%(bot)s ran out of memory."),
        FaultKind.ILLEGAL_MOVE: _("%(bot)s made an illegal move."),
        FaultKind.EXCEPTION: _("%(bot)s raised an exception."),
    }[kind]


def _consequence(fault: Fault) -> str:
    if fault.forfeit:
        return _("It forfeits: from here the referee plays its lowest card and cheapest row.")
    if fault.at_row_choice:
        return _("The referee takes the cheapest row for it.")
    return _("The referee plays its lowest card for it.")


def labels() -> dict[str, str]:
    """Return the viewer's short texts.

    None has a plural, since only the browser knows the numbers.
    """
    return {
        "round": _("Round %(round)s"),
        "turn": _("Round %(round)s, turn %(turn)s"),
        "result": _("Result"),
        "step": _("Step %(step)s of %(steps)s. %(position)s"),
        "row": _("Row %(row)s: %(cards)s. Heads: %(heads)s"),
        "hand": _("Hand: %(cards)s"),
        "hiddenHand": _("Cards in hand, hidden: %(count)s"),
        "emptyHand": _("No cards in hand"),
        "played": _("Seat %(seat)s plays the %(card)s"),
        "faceDown": _("Seat %(seat)s has a card face down"),
        "thisTurn": _("This turn’s cards"),
        "taken": _("Taken: %(cards)s"),
        "total": _("Heads in this game: %(total)s. In this round: %(heads)s"),
        "thisRound": _("this round"),
        "seat": _("Seat %(seat)s: %(bot)s"),
        "watch": _("Show only what this seat knew"),
        "own": _("Yours"),
        "fault": _("Fault"),
        "forfeited": _("Forfeited"),
        "note": _("Note from %(bot)s:"),
        "printed": _("Printed:"),
        "shared": _("Shared place"),
        "play": _("Play"),
        "pause": _("Pause"),
        "paused": _("Paused"),
        "seats": _("Seats"),
        "target": _("Ends at %(target)s"),
    }


def analysis_labels() -> dict[str, str]:
    """Return the analysis panel's texts.

    An option is a card or a row. Costs always have a decimal, so they need no plural.
    """
    return {
        "card": _("Card %(number)s"),
        "row": _("Row %(number)s"),
        "option": _("%(option)s. Expected heads: %(cost)s"),
        "bestCard": _("%(bot)s plays the %(played)s, which has the lowest expected cost."),
        "bestRow": _("%(bot)s takes row %(played)s, which has the lowest expected cost."),
        "closeCard": _(
            "%(bot)s plays the %(played)s. The estimate cannot tell it from the best, the %(best)s."
        ),
        "closeRow": _(
            "%(bot)s takes row %(played)s. The estimate cannot tell it from the best, row %(best)s."
        ),
        "worseCard": _(
            "%(bot)s plays the %(played)s, which is expected to cost %(gap)s heads more "
            "than the %(best)s."
        ),
        "worseRow": _(
            "%(bot)s takes row %(played)s, which is expected to cost %(gap)s heads more "
            "than row %(best)s."
        ),
        "blunder": _("Blunder"),
        "blunders": _("Seat %(seat)s: %(bot)s. Blunders: %(count)s"),
        "noChoice": _("%(bot)s has one card left, so there is nothing to decide."),
        "notOwn": _("The referee made this move for %(bot)s."),
        "noTurn": _("Nobody decides anything at this step."),
        "waiting": _("Simulating this round…"),
        "missing": _("This round has not been analysed."),
        "working": _("Analysed: %(share)s"),
        "busy": _("Analysed: %(share)s. The site is busy, retrying…"),
        "failed": _("The analysis could not be loaded. Close it and open it to try again."),
        "done": _("Blunders by all seats: %(count)s"),
        "doneSeat": _("Seat %(seat)s’s blunders: %(count)s"),
        "noMore": _("No more blunders that way."),
    }
