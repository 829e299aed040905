import json
import re
import sys
from pathlib import Path

import pytest

from bullring.replay import ReplayReader, ReplayWriter
from bullring_cli import viewing
from bullring_cli.replay_notes import read_notes, recording_notes
from tests.site.viewer.games import header_for, play
from tests.support.commands import bullring

NO_DESKTOP = {"BROWSER": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    path = tmp_path_factory.mktemp("view") / "many.replay"
    header = header_for(2, rounds=1)
    with path.open("wb") as file:
        writer = ReplayWriter(file, header)
        for table in range(257):
            writer.write(play(header, table))
        writer.finish()
    return path


def games_in(page):
    return re.findall(r'id="game-(\d+)"', Path(page).read_text(encoding="utf-8"))


def test_many_games_are_capped(replay, tmp_path):
    result = bullring("view", replay, "--html", tmp_path / "out.html")
    assert "first 256 games" in result.stderr
    assert len(games_in(tmp_path / "out.html")) == 256


def test_a_few_rounds_at_a_full_table_are_too_many_to_analyse_unasked(tmp_path):
    header = header_for(10, rounds=7)
    with (tmp_path / "full.replay").open("wb") as file:
        writer = ReplayWriter(file, header)
        writer.write(play(header))
        writer.finish()
    result = bullring("view", "full.replay", "--html", "out.html", cwd=tmp_path)
    assert "For a game's analysis, add --game N." in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a desktop")
def test_without_a_browser_it_says_where_the_page_is(replay, tmp_path):
    env = {**NO_DESKTOP, "TMPDIR": str(tmp_path)}
    result = bullring("view", replay, "--game", 257, "--language", "uk", env=env)
    (page,) = tmp_path.glob("*.html")
    assert f"no browser to open here. The page is {page}" in result.stderr
    assert games_in(page) == ["257"]
    assert "Партія 257" in page.read_text(encoding="utf-8")
    assert '"costs": [' in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("has_downloads", [False, True])
def test_it_opens_the_browser_on_a_page_that_a_snap_can_read(replay, tmp_path, has_downloads):
    if has_downloads:
        (tmp_path / "Downloads").mkdir()
    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": "", "XDG_DOWNLOAD_DIR": ""}
    browser = "sh -c 'echo $0 > opened' %s"
    env = {**NO_DESKTOP, **home, "TMPDIR": str(tmp_path), "BROWSER": browser}
    bullring("view", replay, "--game", 1, env=env, cwd=tmp_path)
    in_downloads = has_downloads and sys.platform == "linux"
    (page,) = tmp_path.glob("Downloads/*.html" if in_downloads else "*.html")
    assert (tmp_path / "opened").read_text().strip() == page.as_uri()


def test_mistakes_are_named(replay, tmp_path):
    for arguments, cause in [
        (("--game", 300, "--html", tmp_path / "out.html"), "has no game 300"),
        (("--language", "xx"), "Choose en or uk"),
        (("--html", replay), "would overwrite the replay"),
    ]:
        result = bullring("view", replay, *arguments)
        assert result.returncode == 1
        assert cause in result.stderr
    assert not list(tmp_path.iterdir())


NOTING_BOT = """
from bullring import Bot

class Noting(Bot):
    def choose_card(self, view):
        self.note(f"кладу {view.hand[0]}")
        return view.hand[0]
"""


def test_a_local_replay_shows_its_own_notes_and_no_others(tmp_path):
    (tmp_path / "noting.py").write_text(NOTING_BOT, encoding="utf-8")
    replay, notes = tmp_path / "game.replay", tmp_path / "game.replay.notes"
    bots = "house:random", tmp_path / "noting.py"
    played = bullring("play", *bots, "--games", 2, "--rounds", 1, "--replay", replay)
    assert played.returncode == 0, played.stderr
    assert "кладу".encode() not in replay.read_bytes()
    with replay.open("rb") as file:
        records = list(ReplayReader(file))

    viewed = bullring("view", replay, "--game", 2, "--language", "uk", "--html", "/dev/stdout")
    assert "holds the bots' notes" in viewed.stderr
    assert '<html lang="uk">' in viewed.stdout
    document = json.loads(re.search(r'id="game-2"[^>]*>(.*?)</script>', viewed.stdout)[1])
    assert [(note["seat"], note["text"]) for note in document["notes"]] == [
        (1, f"кладу {turn.cards[1]}") for turn in records[1].game.rounds[0].turns
    ]

    assert read_notes(replay, [play(header_for(2, rounds=1))]) == {}
    notes.write_bytes(notes.read_bytes()[:-20])
    with pytest.raises(ValueError, match=r"line 2 of .* is damaged"):
        read_notes(replay, records)
    with recording_notes(replay):
        pass
    assert not notes.exists()


@pytest.mark.parametrize(
    ("name", "language"),
    [("uk_UA.UTF-8", "uk"), ("Ukrainian_Ukraine.1251", "uk"), ("de_DE", "en"), ("C", "en")],
)
def test_the_language_is_the_locales(monkeypatch, name, language):
    monkeypatch.setattr("locale.setlocale", lambda _category: name)
    assert viewing._users_language() == language
