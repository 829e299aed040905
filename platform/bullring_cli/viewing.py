"""`view`."""

import os
import sys
import tempfile
import webbrowser
from itertools import islice
from pathlib import Path

from bullring.replay import GameRecord, ReplayReader
from bullring_cli.errors import CommandError
from bullring_cli.files import replacing
from bullring_cli.replay_files import open_replay
from bullring_cli.words import counted
from bullring_referee.text import printable
from bullring_site.viewer.offline import offline_page

MOST_GAMES = 256
_ROUNDS_ANALYSED = 12
"""A few seconds' work."""


def view(path: Path, html: Path | None, game: int | None) -> None:
    if html and html.exists() and path.exists() and html.samefile(path):
        raise CommandError(f"--html would overwrite the replay, {path}")
    with open_replay(path) as replay:
        records = _first_games(replay) if game is None else [_one_game(replay, game, path)]
    if not records:
        raise CommandError(f"{path}: the replay has no games")
    analysed = game is not None or sum(len(r.game.rounds) for r in records) <= _ROUNDS_ANALYSED
    page = offline_page(replay.header, records, analysed=analysed).encode()
    if html:
        with replacing(html) as file:
            file.write(page)
        _say(f"Wrote {counted(len(records), 'game')} to {html}.")
    else:
        _show(page)
    if not analysed:
        _say("For a game's analysis, add --game N.")


def _first_games(replay: ReplayReader) -> list[GameRecord]:
    records = list(islice(replay, MOST_GAMES + 1))
    if len(records) > MOST_GAMES:
        _say(f"Only the replay's first {MOST_GAMES} games are shown. --game N shows any other.")
    return records[:MOST_GAMES]


def _one_game(replay: ReplayReader, number: int, path: Path) -> GameRecord:
    try:
        return replay.game(number - 1)
    except IndexError as error:
        raise CommandError(f"{path}: {error}") from None


def _show(page: bytes) -> None:
    # It is left behind, since the browser reads it after this command has ended.
    with tempfile.NamedTemporaryFile(prefix="bullring-", suffix=".html", delete=False) as file:
        file.write(page)
    if _has_desktop() and webbrowser.open(Path(file.name).as_uri()):
        _say(f"Opened {file.name} in your browser.")
    else:
        _say(f"There is no browser to open here. The page is {file.name}, and works anywhere.")


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser, which cannot show the page."""
    signs = "BROWSER", "DISPLAY", "WAYLAND_DISPLAY"
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, signs))


def _say(message: str) -> None:
    """Not on standard output, which `--html /dev/stdout` needs for the page."""
    print(printable(message), file=sys.stderr)
