"""`play`."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bullring.replay import GameRecord, Header, ReplayWriter
from bullring.replay.files import MAGIC
from bullring_cli.errors import CommandError
from bullring_cli.files import replacing
from bullring_cli.playing.entrants import entrants, is_debugged
from bullring_cli.playing.pool import MatchPool, split
from bullring_cli.playing.progress import Meter
from bullring_cli.playing.results import Results, print_results
from bullring_cli.playing.setting import Setting
from bullring_cli.playing.sources import short_name

INTERRUPTED = 130


def play(
    bots: Sequence[str], setting: Setting, games: int, replay: Path | None, *, as_json: bool
) -> int:
    """Returns the exit code."""
    results = Results(bots)
    with (
        _recording(replay, bots, setting) as record,
        entrants(bots, setting) as line_up,
        # A bot in a debugger should see one match at a time.
        MatchPool(parallel=not is_debugged(line_up)) as pool,
        Meter(games) as meter,
    ):
        for outcome in pool.play((setting.spec(tables), line_up) for tables in split(games)):
            results.add(outcome)
            for game in outcome.games:
                record(game)
            meter.show_logs(bots, line_up, outcome)
            meter.advance(len(outcome.games))
        if pool.interrupted:
            print(f"Stopped after {results.tally.games:,} of {games:,} games.", file=sys.stderr)
            if not results.tally.games:
                raise SystemExit(INTERRUPTED)
    summary = {**results.as_json(), "seed": setting.seed_text}
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        print_results(summary)
    return INTERRUPTED if pool.interrupted else 0


def _may_replace(path: Path) -> bool:
    try:
        if not path.is_file():
            return True
        with path.open("rb") as file:
            return MAGIC.startswith(file.read(len(MAGIC)))
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _recording(
    path: Path | None, bots: Sequence[str], setting: Setting
) -> Iterator[Callable[[GameRecord], None]]:
    if path is None:
        yield lambda _: None
        return
    if not _may_replace(path):
        raise CommandError(f"{path} is not a replay, so it is not replaced. Choose another name.")
    header = Header(
        rules=setting.rules,
        bots=tuple(map(short_name, bots)),
        lenient=setting.lenient,
        seed=setting.seed,
    )
    with replacing(path) as file:
        writer = ReplayWriter(file, header)
        yield writer.write
        writer.finish()
