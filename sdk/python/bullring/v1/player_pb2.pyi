from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Deck(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DECK_UNSPECIFIED: _ClassVar[Deck]
    DECK_CLASSIC: _ClassVar[Deck]
    DECK_TACTICS: _ClassVar[Deck]

class RowChoice(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ROW_CHOICE_UNSPECIFIED: _ClassVar[RowChoice]
    ROW_CHOICE_PLAYER: _ClassVar[RowChoice]
    ROW_CHOICE_AUTOMATIC: _ClassVar[RowChoice]

class Clock(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CLOCK_UNSPECIFIED: _ClassVar[Clock]
    CLOCK_CPU: _ClassVar[Clock]
    CLOCK_WALL: _ClassVar[Clock]
    CLOCK_OFF: _ClassVar[Clock]
DECK_UNSPECIFIED: Deck
DECK_CLASSIC: Deck
DECK_TACTICS: Deck
ROW_CHOICE_UNSPECIFIED: RowChoice
ROW_CHOICE_PLAYER: RowChoice
ROW_CHOICE_AUTOMATIC: RowChoice
CLOCK_UNSPECIFIED: Clock
CLOCK_CPU: Clock
CLOCK_WALL: Clock
CLOCK_OFF: Clock

class Rules(_message.Message):
    __slots__ = ("players", "deck", "row_choice", "target", "rounds", "extensions")
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    DECK_FIELD_NUMBER: _ClassVar[int]
    ROW_CHOICE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    EXTENSIONS_FIELD_NUMBER: _ClassVar[int]
    players: int
    deck: Deck
    row_choice: RowChoice
    target: int
    rounds: int
    extensions: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, players: _Optional[int] = ..., deck: _Optional[_Union[Deck, str]] = ..., row_choice: _Optional[_Union[RowChoice, str]] = ..., target: _Optional[int] = ..., rounds: _Optional[int] = ..., extensions: _Optional[_Iterable[str]] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("clock", "start_seconds", "call_seconds", "decision_seconds", "bank_seconds", "memory_bytes")
    CLOCK_FIELD_NUMBER: _ClassVar[int]
    START_SECONDS_FIELD_NUMBER: _ClassVar[int]
    CALL_SECONDS_FIELD_NUMBER: _ClassVar[int]
    DECISION_SECONDS_FIELD_NUMBER: _ClassVar[int]
    BANK_SECONDS_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    clock: Clock
    start_seconds: float
    call_seconds: float
    decision_seconds: float
    bank_seconds: float
    memory_bytes: int
    def __init__(self, clock: _Optional[_Union[Clock, str]] = ..., start_seconds: _Optional[float] = ..., call_seconds: _Optional[float] = ..., decision_seconds: _Optional[float] = ..., bank_seconds: _Optional[float] = ..., memory_bytes: _Optional[int] = ...) -> None: ...

class Time(_message.Message):
    __slots__ = ("granted_seconds", "bank_seconds")
    GRANTED_SECONDS_FIELD_NUMBER: _ClassVar[int]
    BANK_SECONDS_FIELD_NUMBER: _ClassVar[int]
    granted_seconds: float
    bank_seconds: float
    def __init__(self, granted_seconds: _Optional[float] = ..., bank_seconds: _Optional[float] = ...) -> None: ...

class View(_message.Message):
    __slots__ = ("table", "round", "turn", "hand", "rows", "heads", "totals", "starting_rows", "played", "row_choices", "revealed", "game_over")
    TABLE_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    HEADS_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    STARTING_ROWS_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    ROW_CHOICES_FIELD_NUMBER: _ClassVar[int]
    REVEALED_FIELD_NUMBER: _ClassVar[int]
    GAME_OVER_FIELD_NUMBER: _ClassVar[int]
    table: int
    round: int
    turn: int
    hand: bytes
    rows: _containers.RepeatedScalarFieldContainer[bytes]
    heads: _containers.RepeatedScalarFieldContainer[int]
    totals: _containers.RepeatedScalarFieldContainer[int]
    starting_rows: bytes
    played: bytes
    row_choices: bytes
    revealed: bytes
    game_over: bool
    def __init__(self, table: _Optional[int] = ..., round: _Optional[int] = ..., turn: _Optional[int] = ..., hand: _Optional[bytes] = ..., rows: _Optional[_Iterable[bytes]] = ..., heads: _Optional[_Iterable[int]] = ..., totals: _Optional[_Iterable[int]] = ..., starting_rows: _Optional[bytes] = ..., played: _Optional[bytes] = ..., row_choices: _Optional[bytes] = ..., revealed: _Optional[bytes] = ..., game_over: _Optional[bool] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("move", "error", "note")
    MOVE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    move: int
    error: str
    note: str
    def __init__(self, move: _Optional[int] = ..., error: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class StartMatchRequest(_message.Message):
    __slots__ = ("seat_id", "rules", "seat", "tables", "limits", "seed")
    SEAT_ID_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    seat_id: str
    rules: Rules
    seat: int
    tables: _containers.RepeatedScalarFieldContainer[int]
    limits: Limits
    seed: int
    def __init__(self, seat_id: _Optional[str] = ..., rules: _Optional[_Union[Rules, _Mapping]] = ..., seat: _Optional[int] = ..., tables: _Optional[_Iterable[int]] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., seed: _Optional[int] = ...) -> None: ...

class StartMatchResponse(_message.Message):
    __slots__ = ("wants_round_ends",)
    WANTS_ROUND_ENDS_FIELD_NUMBER: _ClassVar[int]
    wants_round_ends: bool
    def __init__(self, wants_round_ends: _Optional[bool] = ...) -> None: ...

class ChooseCardsRequest(_message.Message):
    __slots__ = ("seat_id", "views", "time")
    SEAT_ID_FIELD_NUMBER: _ClassVar[int]
    VIEWS_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    seat_id: str
    views: _containers.RepeatedCompositeFieldContainer[View]
    time: Time
    def __init__(self, seat_id: _Optional[str] = ..., views: _Optional[_Iterable[_Union[View, _Mapping]]] = ..., time: _Optional[_Union[Time, _Mapping]] = ...) -> None: ...

class ChooseCardsResponse(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[Answer]
    def __init__(self, answers: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ...) -> None: ...

class ChooseRowsRequest(_message.Message):
    __slots__ = ("seat_id", "views", "time")
    SEAT_ID_FIELD_NUMBER: _ClassVar[int]
    VIEWS_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    seat_id: str
    views: _containers.RepeatedCompositeFieldContainer[View]
    time: Time
    def __init__(self, seat_id: _Optional[str] = ..., views: _Optional[_Iterable[_Union[View, _Mapping]]] = ..., time: _Optional[_Union[Time, _Mapping]] = ...) -> None: ...

class ChooseRowsResponse(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[Answer]
    def __init__(self, answers: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ...) -> None: ...

class EndRoundsRequest(_message.Message):
    __slots__ = ("seat_id", "views", "time")
    SEAT_ID_FIELD_NUMBER: _ClassVar[int]
    VIEWS_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    seat_id: str
    views: _containers.RepeatedCompositeFieldContainer[View]
    time: Time
    def __init__(self, seat_id: _Optional[str] = ..., views: _Optional[_Iterable[_Union[View, _Mapping]]] = ..., time: _Optional[_Union[Time, _Mapping]] = ...) -> None: ...

class EndRoundsResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class EndMatchRequest(_message.Message):
    __slots__ = ("seat_id",)
    SEAT_ID_FIELD_NUMBER: _ClassVar[int]
    seat_id: str
    def __init__(self, seat_id: _Optional[str] = ...) -> None: ...

class EndMatchResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
