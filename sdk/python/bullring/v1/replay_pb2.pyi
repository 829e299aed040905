from bullring.v1 import player_pb2 as _player_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FaultKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FAULT_KIND_UNSPECIFIED: _ClassVar[FaultKind]
    FAULT_KIND_START_FAILED: _ClassVar[FaultKind]
    FAULT_KIND_CRASHED: _ClassVar[FaultKind]
    FAULT_KIND_OUT_OF_TIME: _ClassVar[FaultKind]
    FAULT_KIND_OUT_OF_MEMORY: _ClassVar[FaultKind]
    FAULT_KIND_ILLEGAL_MOVE: _ClassVar[FaultKind]
    FAULT_KIND_EXCEPTION: _ClassVar[FaultKind]
FAULT_KIND_UNSPECIFIED: FaultKind
FAULT_KIND_START_FAILED: FaultKind
FAULT_KIND_CRASHED: FaultKind
FAULT_KIND_OUT_OF_TIME: FaultKind
FAULT_KIND_OUT_OF_MEMORY: FaultKind
FAULT_KIND_ILLEGAL_MOVE: FaultKind
FAULT_KIND_EXCEPTION: FaultKind

class Replay(_message.Message):
    __slots__ = ("format", "version", "header", "games", "footer")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    FOOTER_FIELD_NUMBER: _ClassVar[int]
    format: str
    version: int
    header: Header
    games: _containers.RepeatedCompositeFieldContainer[Game]
    footer: Footer
    def __init__(self, format: _Optional[str] = ..., version: _Optional[int] = ..., header: _Optional[_Union[Header, _Mapping]] = ..., games: _Optional[_Iterable[_Union[Game, _Mapping]]] = ..., footer: _Optional[_Union[Footer, _Mapping]] = ...) -> None: ...

class Header(_message.Message):
    __slots__ = ("rules", "bots", "lenient", "seed")
    RULES_FIELD_NUMBER: _ClassVar[int]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    LENIENT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    rules: _player_pb2.Rules
    bots: _containers.RepeatedScalarFieldContainer[str]
    lenient: bool
    seed: bytes
    def __init__(self, rules: _Optional[_Union[_player_pb2.Rules, _Mapping]] = ..., bots: _Optional[_Iterable[str]] = ..., lenient: _Optional[bool] = ..., seed: _Optional[bytes] = ...) -> None: ...

class Game(_message.Message):
    __slots__ = ("table", "rounds", "totals", "faults")
    TABLE_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    table: int
    rounds: _containers.RepeatedCompositeFieldContainer[Round]
    totals: _containers.RepeatedScalarFieldContainer[int]
    faults: _containers.RepeatedCompositeFieldContainer[Fault]
    def __init__(self, table: _Optional[int] = ..., rounds: _Optional[_Iterable[_Union[Round, _Mapping]]] = ..., totals: _Optional[_Iterable[int]] = ..., faults: _Optional[_Iterable[_Union[Fault, _Mapping]]] = ...) -> None: ...

class Round(_message.Message):
    __slots__ = ("starting_rows", "hands", "played", "row_choices")
    STARTING_ROWS_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    ROW_CHOICES_FIELD_NUMBER: _ClassVar[int]
    starting_rows: bytes
    hands: bytes
    played: bytes
    row_choices: bytes
    def __init__(self, starting_rows: _Optional[bytes] = ..., hands: _Optional[bytes] = ..., played: _Optional[bytes] = ..., row_choices: _Optional[bytes] = ...) -> None: ...

class Fault(_message.Message):
    __slots__ = ("seat", "kind", "round", "turn", "at_row_choice")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    AT_ROW_CHOICE_FIELD_NUMBER: _ClassVar[int]
    seat: int
    kind: FaultKind
    round: int
    turn: int
    at_row_choice: bool
    def __init__(self, seat: _Optional[int] = ..., kind: _Optional[_Union[FaultKind, str]] = ..., round: _Optional[int] = ..., turn: _Optional[int] = ..., at_row_choice: _Optional[bool] = ...) -> None: ...

class Footer(_message.Message):
    __slots__ = ("games",)
    GAMES_FIELD_NUMBER: _ClassVar[int]
    games: int
    def __init__(self, games: _Optional[int] = ...) -> None: ...
