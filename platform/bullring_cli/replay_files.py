"""`verify` and `export`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bullring.replay import ReplayError, ReplayReader
from bullring.replay.json_rounds import export_game
from bullring_cli.errors import CommandError
from bullring_cli.files import reading
from bullring_cli.words import counted
from bullring_referee.tally import Tally


@contextmanager
def open_replay(path: Path) -> Iterator[ReplayReader]:
    try:
        with reading(path) as file:
            yield ReplayReader(file)
    except ReplayError as error:
        raise CommandError(f"{path}: {error}") from None


def verify(path: Path) -> None:
    with open_replay(path) as replay:
        tally = Tally(replay.header.rules.players, replay)
    faults = sum(seat.faults.total() for seat in tally.seats)
    deals = "match its seed" if replay.header.seed else "are possible (it holds no seed)"
    print(
        f"The replay is valid: {counted(tally.games, 'game')}, {counted(tally.rounds, 'round')}, "
        f"{counted(faults, 'fault')}. The deals {deals}."
    )


def export(path: Path) -> None:
    with open_replay(path) as replay:
        for record in replay:
            for round in export_game(replay.header, record):
                print(json.dumps(round, separators=(",", ":")))
