"""One seat in one match: a Bot instance for each table, asked in turn."""

import operator
import reprlib
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from bullring._moment import USABLE_SHARE, Moment
from bullring._server.cpu_clock import CpuClock
from bullring._server.loading import overrides
from bullring._server.table_marks import tables as printing
from bullring._server.tracebacks import print_once, sendable, summary
from bullring._views import decode_view
from bullring._wire import decode_rules
from bullring.bot import Bot
from bullring.v1 import player_pb2 as pb
from bullring.view import View

NOTE_LENGTH = 200


class Seat:
    def __init__(
        self,
        bot_class: type[Bot],
        request: pb.StartMatchRequest,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self._class = bot_class
        self._rules = decode_rules(request.rules)
        self._seat = request.seat
        self._seed = request.seed
        self._clock = clock or (
            time.monotonic if request.limits.clock == pb.CLOCK_WALL else CpuClock().seconds
        )
        self._share = request.limits.decision_seconds * USABLE_SHARE
        self._bots = {table: self._new_bot(table) for table in request.tables}
        self._hook_errors: dict[int, str] = {}
        self._batched = overrides(bot_class, "choose_cards")
        self.wants_round_ends = overrides(bot_class, "round_ended", "game_ended")

    def choose_cards(self, messages: Sequence[pb.View], answers: Any) -> None:
        if self._batched:
            self._choose_all(messages, answers)
        else:
            self._choose_each("choose_card", messages, answers)

    def choose_rows(self, messages: Sequence[pb.View], answers: Any) -> None:
        self._choose_each("choose_row", messages, answers)

    def end_rounds(self, messages: Sequence[pb.View]) -> None:
        for message, (bot, view) in zip(messages, self._visit(messages), strict=True):
            try:
                bot.round_ended(view)
                if message.game_over:
                    bot.game_ended(view)
            except Exception as error:
                # This call has no answers, so the table's next decision reports it.
                self._hook_errors[view.table] = _report(error, _place(view))

    def _new_bot(self, table: int) -> Bot:
        bot = self._class.__new__(self._class)
        bot.rules, bot.seat = self._rules, self._seat
        bot._moment = Moment((self._seed, table), self._clock, self._clock() + self._share)
        printing.current = table
        bot.__init__()  # type: ignore[misc]
        printing.current = None
        return bot

    def _visit(self, messages: Sequence[pb.View]) -> Iterator[tuple[Bot, View]]:
        """Each table's bot and view, with the bot's clock started just before it is yielded."""
        clock, share = self._clock, self._share
        # Overruns at earlier tables shorten later shares, so that the call as a whole is on time.
        on_schedule = clock()
        # Slicing copies a repeated field in one step; iterating over one is slower.
        for message in messages[:]:
            on_schedule += share
            printing.current = message.table
            yield self._prepare(message, min(clock() + share, on_schedule))
        printing.current = None

    def _prepare(self, message: pb.View, deadline: float) -> tuple[Bot, View]:
        view = decode_view(message, self._rules, self._seat)
        bot = self._bots[view.table]
        key = (self._seed, view.table, view.round, view.turn, bool(view.revealed))
        bot._moment = Moment(key, self._clock, deadline)
        return bot, view

    def _choose_each(self, method: str, messages: Sequence[pb.View], answers: Any) -> None:
        for bot, view in self._visit(messages):
            try:
                move = getattr(bot, method)(view)
            except Exception as error:
                self._answer(answers, bot, view, None, _report(error, _place(view)))
            else:
                self._answer(answers, bot, view, move, None)

    def _choose_all(self, messages: Sequence[pb.View], answers: Any) -> None:
        deadline = self._clock() + self._share * len(messages)
        tables = [self._prepare(message, deadline) for message in messages]
        failure = None
        moves: list[object]
        try:
            moves = list(self._class.choose_cards([t[1] for t in tables], [t[0] for t in tables]))
            if len(moves) != len(tables):
                raise ValueError(f"choose_cards gave {len(moves)} cards for {len(tables)} views")
        except Exception as error:
            moves, failure = [None] * len(tables), _report(error, "In choose_cards")
        for (bot, view), move in zip(tables, moves, strict=True):
            self._answer(answers, bot, view, move, failure)

    def _answer(self, answers: Any, bot: Bot, view: View, move: Any, error: str | None) -> None:
        answer = answers.add()
        if self._hook_errors:
            error = self._hook_errors.pop(view.table, error)
        if bot._moment.notes:
            answer.note = sendable(" ".join(bot._moment.notes), NOTE_LENGTH)
        if error is not None:
            answer.error = error
            return
        try:
            answer.move = operator.index(move)
        except (TypeError, ValueError):
            answer.note = sendable(f"The bot returned {reprlib.repr(move)}.", NOTE_LENGTH)


def _place(view: View) -> str:
    return f"Game {view.table + 1}, round {view.round + 1}, turn {min(view.turn + 1, 10)}"


def _report(error: Exception, place: str) -> str:
    if isinstance(error, MemoryError):
        raise error
    print_once(error, place)
    return summary(error)
