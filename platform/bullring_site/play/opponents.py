"""House bots, called in this process. They are our own code, and see only their own views."""

import importlib
import time
from collections.abc import Sequence
from functools import cache

from bullring import Bot, View, view_of
from bullring._moment import Moment
from bullring.engine import Game
from bullring_referee import house
from bullring_site.play.models import PersonGame

_SECONDS_A_DECISION = 0.02


def choose_card(stored: PersonGame, game: Game, seat: int) -> int:
    bot, view = _seated(stored, game, seat)
    return int(bot.choose_cards([view], [bot])[0])


def choose_row(stored: PersonGame, game: Game, seat: int, revealed: Sequence[int]) -> int:
    bot, view = _seated(stored, game, seat, revealed)
    return int(bot.choose_row(view))


def _seated(
    stored: PersonGame, game: Game, seat: int, revealed: Sequence[int] = ()
) -> tuple[Bot, View]:
    view = view_of(game, seat, revealed=revealed)
    bot = _bot_class(stored.opponents[seat - 1])()
    bot.rules, bot.seat = game.rules, seat
    # As the SDK's server does it: a fresh clock, and randomness that a reload cannot change.
    key = stored.seed, seat, view.round, view.turn
    bot._moment = Moment(key, time.thread_time, time.thread_time() + _SECONDS_A_DECISION)
    return bot, view


@cache
def _bot_class(name: str) -> type[Bot]:
    module = importlib.import_module(f"{house.__name__}.{name}.bot")
    classes = (each for each in vars(module).values() if isinstance(each, type))
    found = next(c for c in classes if issubclass(c, Bot) and c.__module__ == module.__name__)
    found.load()
    return found
