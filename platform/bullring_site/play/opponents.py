"""Asks house bots for their moves, in this process.

That is safe because they are our own code. Each sees only its own seat's view.
"""

import importlib
import time
from collections.abc import Sequence
from functools import cache

from bullring import Bot, View, view_of
from bullring._moment import USABLE_SHARE, Moment
from bullring.engine import Game
from bullring_referee import house
from bullring_referee.limits import Limits
from bullring_site.play.models import PersonGame

_SECONDS_A_DECISION = Limits().decision_seconds * USABLE_SHARE
"""A bot is told what it would be in a league with the default limit, and so does the same work."""


def choose_card(stored: PersonGame, game: Game, seat: int) -> int:
    bot, view = _bot_and_view(stored, game, seat)
    return int(bot.choose_cards([view], [bot])[0])


def choose_row(stored: PersonGame, game: Game, seat: int, revealed: Sequence[int]) -> int:
    bot, view = _bot_and_view(stored, game, seat, revealed)
    return int(bot.choose_row(view))


def _bot_and_view(
    stored: PersonGame, game: Game, seat: int, revealed: Sequence[int] = ()
) -> tuple[Bot, View]:
    """Return a fresh instance of the seat's house bot, ready to decide, and its view."""
    view = view_of(game, seat, revealed=revealed)
    bot_class = _bot_class(stored.opponents[seat - 1])
    # As in the SDK's server, `__init__` already has the rules, the seat and a clock.
    bot = bot_class.__new__(bot_class)
    bot.rules = game.rules
    bot.seat = seat
    bot._moment = _moment(stored.seed, seat)
    bot.__init__()  # type: ignore[misc]
    bot._moment = _moment(stored.seed, seat, view.round, view.turn)
    return bot, view


def _moment(*key: object) -> Moment:
    """Return a fresh clock, and randomness that a reload cannot change."""
    return Moment(key, time.thread_time, time.thread_time() + _SECONDS_A_DECISION)


@cache
def _bot_class(name: str) -> type[Bot]:
    module = importlib.import_module(f"{house.__name__}.{name}.bot")
    classes = (each for each in vars(module).values() if isinstance(each, type))
    bot_class = next(
        candidate
        for candidate in classes
        if issubclass(candidate, Bot) and candidate.__module__ == module.__name__
    )
    bot_class.load()
    return bot_class
