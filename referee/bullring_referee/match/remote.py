"""A bot that somebody else runs. It pays in wall time, or not at all."""

import time
from dataclasses import dataclass
from typing import Any

import grpc
from google.protobuf.message import Message

from bullring.replay import FaultKind
from bullring.v1 import player_pb2 as pb
from bullring_referee.match.clock import Clock
from bullring_referee.match.faults import BotFault, duration
from bullring_referee.match.links import CallFailed, Channel, Link
from bullring_referee.match.logs import SeatLog
from bullring_referee.match.spec import MatchSpec


@dataclass(frozen=True)
class RemoteBot:
    address: str
    """`HOST:PORT`."""
    timed: bool = True

    def open(self, spec: MatchSpec, clock: Clock, log: SeatLog) -> Link:
        return _RemoteLink(self, spec, clock)


class _RemoteLink:
    memory_bytes = 0

    def __init__(self, bot: RemoteBot, spec: MatchSpec, clock: Clock) -> None:
        self.clock_kind = pb.CLOCK_WALL if bot.timed else pb.CLOCK_OFF
        self._bot, self._limits, self._clock = bot, spec.limits, clock
        self._channel = Channel(f"dns:///{bot.address}")

    def start(self, request: pb.StartMatchRequest) -> pb.StartMatchResponse:
        timeout = self._limits.start_seconds if self._bot.timed else None
        try:
            response: pb.StartMatchResponse = self._channel.call(
                "StartMatch", request, timeout=timeout
            )
        except CallFailed as failure:
            if failure.code in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED):
                sentence = f"No bot answers at {self._bot.address}. Start it first."
                raise BotFault(FaultKind.START_FAILED, sentence) from None
            raise failure.as_fault() from None
        return response

    def call(self, method: str, request: Message, views: int) -> Any:
        timeout = self._clock.grant(views) + self._clock.bank if self._bot.timed else None
        began = time.monotonic()
        try:
            response = self._channel.call(method, request, timeout=timeout)
        except CallFailed as failure:
            late = failure.code is grpc.StatusCode.DEADLINE_EXCEEDED
            raise (self._too_slow() if late else failure.as_fault()) from None
        if self._bot.timed and not self._clock.charge(time.monotonic() - began, views):
            raise self._too_slow()
        return response

    def inspect(self) -> None:
        """The call's deadline is all the watching that a remote bot needs."""

    def interrupt(self) -> None:
        self._channel.close()

    def close(self, farewell: pb.EndMatchRequest | None) -> None:
        self._channel.close(farewell)

    def _too_slow(self) -> BotFault:
        return BotFault(
            FaultKind.OUT_OF_TIME,
            f"The bot took longer than {duration(self._limits.decision_seconds)} a decision, "
            "the network included, and emptied its bank for overruns.",
        )
