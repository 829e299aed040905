"""`bullring view` turns a replay into a web page that works offline."""

import locale
import os
import sys
import tempfile
import webbrowser
from itertools import islice
from pathlib import Path

import platformdirs

from bullring.replay import GameRecord, ReplayReader
from bullring_cli.errors import CommandError
from bullring_cli.files import write_atomically
from bullring_cli.plurals import format_count
from bullring_cli.replay_files import open_replay
from bullring_cli.replay_notes import Note, notes_path, read_notes
from bullring_referee.text import printable
from bullring_site.viewer.offline import languages, offline_page

_MAX_GAMES = 256
_QUICK_HANDS = 60
"""Analysing this many hands, one for each seat in each round, takes a few seconds."""


def view(path: Path, html: Path | None, game: int | None, language: str | None = None) -> None:
    """Write the replay's page to `html`, or else open it in a browser. `game` counts from 1."""
    if html and html.exists() and path.exists() and html.samefile(path):
        raise CommandError(f"--html would overwrite the replay, {path}")
    if language is not None and language not in languages():
        raise CommandError(f"there is no language {language!r}. Choose {' or '.join(languages())}.")
    with open_replay(path) as replay:
        records = _first_games(replay) if game is None else [_one_game(replay, game, path)]
    if not records:
        raise CommandError(f"{path}: the replay has no games")
    hands = sum(len(record.game.rounds) for record in records) * replay.header.rules.players
    analysed = game is not None or hands <= _QUICK_HANDS
    if analysed and hands > _QUICK_HANDS:
        _print_remark(f"Analysing {hands:,} hands, at about ten a second.")
    notes = _notes_beside(path, records)
    language = language or _users_language()
    page = offline_page(
        replay.header, records, analysed=analysed, notes=notes, language=language
    ).encode()
    if html:
        with write_atomically(html) as file:
            file.write(page)
        _print_remark(f"Wrote {format_count(len(records), 'game')} to {html}.")
    else:
        _open_in_browser(page, path)
    if notes:
        _print_remark(f"The page holds the bots' notes, from {notes_path(path)}.")
    if not analysed:
        _print_remark("For a game's analysis, add --game N.")


def _notes_beside(path: Path, records: list[GameRecord]) -> dict[int, list[Note]]:
    try:
        return read_notes(path, records)
    except (ValueError, CommandError) as error:
        _print_remark(f"No notes are shown: {error}.")
        return {}


def _users_language() -> str:
    """Return the language of the user's locale if the page can be in it, or else English."""
    code = locale.setlocale(locale.LC_CTYPE)[:2].lower()  # "uk_UA", or "Ukrainian_Ukraine"
    return code if code in languages() else "en"


def _first_games(replay: ReplayReader) -> list[GameRecord]:
    records = list(islice(replay, _MAX_GAMES + 1))
    if len(records) > _MAX_GAMES:
        _print_remark(
            f"Only the replay's first {_MAX_GAMES} games are shown. --game N shows any other."
        )
    return records[:_MAX_GAMES]


def _one_game(replay: ReplayReader, number: int, path: Path) -> GameRecord:
    try:
        return replay.game(number - 1)
    except IndexError as error:
        raise CommandError(f"{path}: {error}") from None


def _open_in_browser(page: bytes, replay: Path) -> None:
    saved = _save_for_browser(page, replay)
    if _has_desktop() and webbrowser.open(saved.as_uri()):
        _print_remark(f"Opened {saved} in your browser.")
    else:
        _print_remark(f"There is no browser to open here. The page is {saved}, and works anywhere.")


def _save_for_browser(page: bytes, replay: Path) -> Path:
    """Save the page and leave it behind, since the browser reads it after this command has ended.

    A browser from Snap or Flatpak, such as Ubuntu's Firefox, has a `/tmp` of its own but can read
    the downloads. Beside the replay, the page would often be uploaded as part of a bot.
    """
    downloads = platformdirs.user_downloads_path().absolute()
    if sys.platform == "linux" and _has_desktop() and os.access(downloads, os.W_OK):
        saved = downloads / f"bullring-view-{replay.stem[:50]}.html"
        with write_atomically(saved) as file:
            file.write(page)
        return saved
    with tempfile.NamedTemporaryFile(prefix="bullring-", suffix=".html", delete=False) as temporary:
        temporary.write(page)
    return Path(temporary.name)


def _has_desktop() -> bool:
    """Say whether there is a desktop.

    Without one, `webbrowser` would start a text browser, which cannot show the page.
    """
    variables = "BROWSER", "DISPLAY", "WAYLAND_DISPLAY"
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, variables))


def _print_remark(message: str) -> None:
    """Print to standard error, since `--html /dev/stdout` needs standard output for the page."""
    print(printable(message), file=sys.stderr)
