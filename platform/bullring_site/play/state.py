"""Builds what the person's browser is told. Nothing else of a game in play leaves the server."""

from django.utils.translation import gettext as _

from bullring.engine import Game
from bullring.replay import GameRecord, Header
from bullring_site.bots.models import HOUSE_PREFIX
from bullring_site.play.models import PERSON, PersonGame
from bullring_site.play.wording import addressed
from bullring_site.viewer.frames import Json, game_document, unfinished_document


def state_of(stored: PersonGame, game: Game) -> Json:
    """Return the game as the person may see it, and whether a card or a row is due from them."""
    header = header_of(stored)
    if game.is_over:
        due = None
        document = game_document(header, GameRecord(0, game))
    else:
        due = "row" if stored.revealed else "card"
        document = unfinished_document(header, game, PERSON, stored.revealed)
    document = addressed(document)
    return {"decision": stored.decisions, "due": due, "game": document, "labels": _labels()}


def header_of(stored: PersonGame) -> Header:
    """Return a replay header that names the person and their opponents."""
    bots = _("You"), *(HOUSE_PREFIX + name for name in stored.opponents)
    return Header(rules=stored.rules, bots=bots)


def _labels() -> dict[str, str]:
    return {
        "card": _("Choose a card to play."),
        "row": _("Your %(card)s is lower than every row’s last card. Choose a row to take."),
        "playCard": _("Play the %(card)s. Heads: %(heads)s"),
        "rowName": _("Row %(number)s"),
        "takeRow": _("Take row %(row)s. Heads: %(heads)s"),
        "busy": _("The site is busy, retrying…"),
        "unanswered": _("The site has not answered yet. Still sending your move…"),
        "overtaken": _("That move had already been made, earlier or in another window."),
        "newRound": _("A new round has been dealt."),
        "failed": _("The site did not confirm the move. Try again, or reload the page."),
    }
