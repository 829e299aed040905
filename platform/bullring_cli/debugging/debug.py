"""Shows a position, asks the bot, and says what it answered."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bullring._wire import encode_rules
from bullring.engine import ROWS, heads_in
from bullring.v1 import player_pb2 as pb
from bullring_cli.debugging.in_process import InProcess, in_process, runs_in_process
from bullring_cli.debugging.positions import Call, Position, Wanted, find_position
from bullring_cli.errors import CommandError
from bullring_cli.playing.entrants import entrants
from bullring_cli.playing.setting import Setting
from bullring_cli.playing.sources import Source, read_source, short_name
from bullring_cli.replay_files import open_replay
from bullring_referee.limits import CALL_SECONDS
from bullring_referee.match import BotFault, Link, MatchSpec
from bullring_referee.match.clock import Clock
from bullring_referee.match.logs import SeatLog
from bullring_referee.match.watchdog import Watchdog
from bullring_referee.text import printable

_SEAT_ID = "debug"


def debug(bot: str, file: Path, wanted: Wanted, bot_seed: int | None, *, from_start: bool) -> int:
    """Returns the exit code: 1 unless the bot gives a legal move."""
    with open_replay(file) as replay:
        position, header = find_position(replay, wanted, short_name(bot)), replay.header
    table = position.calls[-1].view.table
    spec = MatchSpec(rules=header.rules, tables=range(table, table + 1), seed=header.seed)
    print(_describe(position), flush=True)
    with _connected(bot, Setting(rules=header.rules), spec) as link:
        seed = spec.bot_seed(position.seat) if bot_seed is None else bot_seed
        wants_round_ends = link.start(_start(spec, position.seat, seed)).wants_round_ends
        for call in position.calls[:-1] if from_start else ():
            if wants_round_ends or call.method != "EndRounds":
                link.call(call.method, _request(call, spec), 1)
        decision = position.calls[-1]
        answers = link.call(decision.method, _request(decision, spec), 1).answers
    is_legal, sentence = _judge(decision, answers[0] if len(answers) == 1 else pb.Answer())
    print(printable(sentence))
    return 0 if is_legal else 1


@contextmanager
def _connected(bot: str, setting: Setting, spec: MatchSpec) -> Iterator[Link | InProcess]:
    source = read_source(bot)
    if isinstance(source, Source) and runs_in_process(source):
        with in_process(source) as link:
            yield link
        return
    log = SeatLog()
    with entrants([bot], setting) as [entrant]:
        launched = entrant.open(spec, Clock(spec.limits, 1), log)
        try:
            with Watchdog([launched], lambda: False):
                yield launched
        except BotFault as fault:
            raise CommandError(fault.sentence) from None
        finally:
            launched.close(pb.EndMatchRequest(seat_id=_SEAT_ID))
            sys.stderr.write(log.text())


def _start(spec: MatchSpec, seat: int, seed: int) -> pb.StartMatchRequest:
    limits = pb.Limits(
        clock=pb.CLOCK_OFF,
        start_seconds=spec.limits.start_seconds,
        call_seconds=CALL_SECONDS,
        decision_seconds=spec.limits.decision_seconds,
    )
    rules = encode_rules(spec.rules)
    return pb.StartMatchRequest(
        seat_id=_SEAT_ID, rules=rules, seat=seat, tables=spec.tables, limits=limits, seed=seed
    )


def _request(
    call: Call, spec: MatchSpec
) -> pb.ChooseCardsRequest | pb.ChooseRowsRequest | pb.EndRoundsRequest:
    time = pb.Time(granted_seconds=CALL_SECONDS + spec.limits.decision_seconds)
    request: type[pb.ChooseCardsRequest] = getattr(pb, f"{call.method}Request")
    return request(seat_id=_SEAT_ID, views=[call.view], time=time)


def _describe(position: Position) -> str:
    view = position.calls[-1].view
    place = f"Game {view.table + 1}, round {view.round + 1}, turn {view.turn + 1}"
    lines = [f"{place}, seat {position.seat + 1}. Totals: {_spaced(view.totals)}"]
    for index, row in enumerate(view.rows):
        lines.append(f"  rows[{index}]   {_spaced(row):20} heads: {heads_in(row)}")
    lines.append(f"  hand      {_spaced(view.hand)}")
    if view.revealed:
        lines.append(f"  revealed  {_spaced(view.revealed)}")
    return "\n".join(lines)


def _judge(decision: Call, answer: pb.Answer) -> tuple[bool, str]:
    is_row = decision.method == "ChooseRows"
    words = "takes rows[{}]" if is_row else "plays {}"
    legal = range(ROWS) if is_row else list(decision.view.hand)
    is_legal = answer.HasField("move") and answer.move in legal
    if answer.HasField("error"):
        said = f"The bot raises {answer.error}"
    elif answer.HasField("move"):
        said = f"The bot {words.format(answer.move)}{'' if is_legal else ', which is illegal'}."
    else:
        said = "The bot gives no move."
    note = f"\nIts note: {answer.note}" if answer.note else ""
    return is_legal, f"{said}{note}\nIn the replay, the seat {words.format(decision.move)}."


def _spaced(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))
