"""Packs the viewer and some games into one HTML file that needs no server."""

import base64
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.template import Context, Engine
from django.utils import translation

from bullring.replay import GameRecord, Header
from bullring_site.analysis.estimates import analyse_game
from bullring_site.viewer.frames import Json, game_document
from bullring_site.viewer.script_linking import link

_APP = Path(__file__).parent
_STATIC = _APP / "static" / "viewer"
_LOCALE = _APP.parent / "locale"
_STYLESHEETS = "offline", "cards", "table", "viewer", "controls", "panels", "analysis", "landscape"


def languages() -> list[str]:
    """Return the codes of the languages that a page can be in."""
    return ["en", *sorted(folder.parent.name for folder in _LOCALE.glob("*/LC_MESSAGES"))]


def offline_page(
    header: Header,
    records: Iterable[GameRecord],
    *,
    analysed: bool = False,
    notes: Mapping[int, Sequence[Json]] | None = None,
    language: str = "en",
) -> str:
    """Return a page that shows any of these games. Raises ValueError if there are none.

    The analysis is slow beside the rest, so it is left out unless asked for. `notes` are by table.
    """
    set_up_django()
    notes = notes or {}
    with translation.override(language):
        games = [
            _game_context(header, record, notes.get(record.table, ()), analysed=analysed)
            for record in records
        ]
        if not games:
            raise ValueError("there are no games to show")
        return _render(header, games)


def _render(header: Header, games: Sequence[Json]) -> str:
    style = "".join((_STATIC / f"{name}.css").read_text(encoding="utf-8") for name in _STYLESHEETS)
    script = link(_STATIC / "offline.js")
    context = {
        "bots": header.bots,
        "games": games,
        "style": style,
        "style_hash": _policy_hash(style),
        "script": script,
        "script_hash": _policy_hash(script),
    }
    engine = Engine(dirs=[str(_APP / "templates")], libraries={"i18n": "django.templatetags.i18n"})
    return engine.get_template("viewer/offline.html").render(Context(context, use_l10n=False))


def set_up_django() -> None:
    """Make templates and translations work in a command that has no site."""
    if not settings.configured:
        # The caller's logging is not ours to change.
        settings.configure(LOCALE_PATHS=[_LOCALE], LOGGING_CONFIG=None)
    if not apps.ready:
        django.setup()


def _game_context(
    header: Header, record: GameRecord, notes: Sequence[Json], *, analysed: bool
) -> Json:
    number = record.table + 1
    document = game_document(header, record, notes)
    if analysed:
        document["analysis"] = analyse_game(record)
    return {
        "number": number,
        "element_id": f"game-{number}",
        "totals": record.game.totals,
        "faults": len(record.faults),
        "document": document,
    }


def _policy_hash(source: str) -> str:
    """Return the hash by which a content security policy allows an inline script or style."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
