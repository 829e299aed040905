"""A Python bot in this very process and from its own files, so that breakpoints work."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from bullring._server.loading import LoadError, load_bot
from bullring._server.seat import Seat
from bullring._server.tracebacks import print_traceback
from bullring.bot import Bot
from bullring.v1 import player_pb2 as pb
from bullring_cli.errors import CommandError
from bullring_cli.playing.sources import Source
from bullring_referee.bundles.manifest import DEFAULT_RUNTIME


class InProcess:
    """The calling side of a `Link`."""

    def __init__(self, bot_class: type[Bot]) -> None:
        self._class = bot_class

    def start(self, request: pb.StartMatchRequest) -> pb.StartMatchResponse:
        with _reporting():
            self._seat = Seat(self._class, request)
        return pb.StartMatchResponse(wants_round_ends=self._seat.wants_round_ends)

    def call(self, method: str, request: Any, views: int) -> Any:
        response = pb.ChooseCardsResponse()
        if method == "ChooseCards":
            self._seat.choose_cards(request.views, response.answers)
        elif method == "ChooseRows":
            self._seat.choose_rows(request.views, response.answers)
        else:
            self._seat.end_rounds(request.views)
        return response


def runs_in_process(source: Source) -> bool:
    manifest = source.bundle.manifest
    return bool(manifest.entry) and not manifest.build and manifest.runtime == DEFAULT_RUNTIME


@contextmanager
def in_process(source: Source) -> Iterator[InProcess]:
    sys.dont_write_bytecode = True
    with tempfile.TemporaryDirectory(prefix="bullring-") as scratch:
        folder, entry = _own_files(source) or _unpacked(source, Path(scratch))
        with chdir(folder):
            with _reporting():
                bot_class = load_bot(entry, source.parameters)
            yield InProcess(bot_class)


def _own_files(source: Source) -> tuple[Path, str] | None:
    path, files = source.path, source.bundle.files
    if path is None:
        return None
    if path.is_file():
        return (path.resolve().parent, path.name) if path.suffix == ".py" else None
    if all((path / name).is_file() for name in files):
        return path, str(source.bundle.manifest.entry)
    # A lone script is bundled as bot.py, whatever its own name.
    scripts = list(path.glob("*.py"))
    return (path, scripts[0].name) if len(files) == len(scripts) == 1 else None


def _unpacked(source: Source, folder: Path) -> tuple[Path, str]:
    source.bundle.extract(folder)
    return folder, str(source.bundle.manifest.entry)


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except LoadError as error:
        raise CommandError(str(error)) from None
    except Exception as error:
        print_traceback(error)
        raise CommandError("the bot did not start") from None
