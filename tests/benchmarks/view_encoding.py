"""Why a view holds its cards as bytes: the CPU to build, send and read one, in three encodings.

python -m tests.benchmarks.view_encoding
"""

import importlib
import random
import sys
import tempfile
import time
from pathlib import Path

from grpc_tools import protoc

from bullring.engine import Game, Rules, deal
from tests.support.playouts import SEED, play_random_turn

COMMON = "uint32 table = 1; uint32 turn = 2; repeated uint32 heads = 3; repeated uint32 totals = 4;"
SCHEMA = f"""
syntax = "proto3";
message Cards {{ repeated uint32 cards = 1; }}
message Turn {{ repeated uint32 cards = 1; optional uint32 row_choice = 2; }}
message Nested {{ {COMMON} repeated uint32 hand = 5; repeated Cards rows = 6;
  repeated uint32 starting_rows = 7; repeated Turn turns = 8; }}
message Flat {{ {COMMON} repeated uint32 hand = 5; repeated Cards rows = 6;
  repeated uint32 starting_rows = 7; repeated uint32 played = 8; repeated uint32 choices = 9; }}
message Bytes {{ {COMMON} bytes hand = 5; repeated bytes rows = 6;
  bytes starting_rows = 7; bytes played = 8; bytes choices = 9; }}
message Batch {{ repeated Nested nested = 1; repeated Flat flat = 2; repeated Bytes bytes = 3; }}
"""


def common(round):
    return {"table": 7, "turn": len(round.turns), "heads": round.heads, "totals": round.heads}


def history(round, kind):
    return {
        "played": kind([card for turn in round.turns for card in turn.cards]),
        "choices": kind([255 if t.row_choice is None else t.row_choice for t in round.turns]),
    }


def as_numbers(views, round, **past):
    view = views.add(**common(round), hand=round.hands[0], starting_rows=round.deal.rows, **past)
    for row in round.rows:
        view.rows.add(cards=row)
    return view


def build_nested(batch, round):
    view = as_numbers(batch.nested, round)
    for cards, row_choice in round.turns:
        view.turns.add(cards=cards, row_choice=row_choice)


def build_flat(batch, round):
    as_numbers(batch.flat, round, **history(round, list))


def build_bytes(batch, round):
    batch.bytes.add(
        **common(round),
        **history(round, bytes),
        hand=bytes(round.hands[0]),
        rows=list(map(bytes, round.rows)),
        starting_rows=bytes(round.deal.rows),
    )


def read_numbers(view):
    return tuple(view.hand[:]), [tuple(row.cards[:]) for row in view.rows], view.starting_rows[:]


def read_nested(view):
    return read_numbers(view), [(turn.cards[:], turn.row_choice) for turn in view.turns]


def read_flat(view):
    return read_numbers(view), view.played[:], view.choices[:]


def read_bytes(view):
    rows = [tuple(row) for row in view.rows[:]]
    return tuple(view.hand), rows, view.starting_rows, view.played, view.choices


def compile_schema(folder):
    (Path(folder) / "encodings_trial.proto").write_text(SCHEMA)
    assert protoc.main(["", f"-I{folder}", f"--python_out={folder}", "encodings_trial.proto"]) == 0
    sys.path.insert(0, folder)
    return importlib.import_module("encodings_trial_pb2").Batch


def positions():
    for table in range(250):
        round = Game(Rules()).start_round(deal(Rules(), SEED, table))
        for _ in range(table % 10):
            play_random_turn(round, random.Random(table))
        yield round


def measure(batch_type, rounds, field, build, read):
    began, batch = time.process_time(), batch_type()
    for round in rounds:
        build(batch, round)
    sent = batch.SerializeToString()
    for view in getattr(batch_type.FromString(sent), field):
        read(view), view.table, view.turn, view.heads[:], view.totals[:]
    return (time.process_time() - began) / len(rounds), len(sent) / len(rounds)


def main():
    with tempfile.TemporaryDirectory() as folder:
        batch_type, rounds = compile_schema(folder), list(positions())
    for name, *encoding in (
        ("nested messages", "nested", build_nested, read_nested),
        ("flat lists of numbers", "flat", build_flat, read_flat),
        ("bytes", "bytes", build_bytes, read_bytes),
    ):
        seconds, size = min(measure(batch_type, rounds, *encoding) for _ in range(50))
        print(f"{name:22} {seconds * 1e6:5.1f} µs a view, {size:4.0f} bytes")


if __name__ == "__main__":
    main()
