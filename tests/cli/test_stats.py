"""`bullring stats`, on replays that are written here."""

import json

import pytest

from bullring.replay import ReplayWriter
from bullring_cli import stats as command
from bullring_cli.errors import CommandError
from tests.site.viewer.games import fault, header_for, play
from tests.support.commands import bullring


def write_replay(path, header, records):
    with path.open("wb") as file:
        writer = ReplayWriter(file, header)
        for record in records:
            writer.write(record)
        writer.finish()
    return path


def test_it_counts_every_game_and_analyses_the_same_sample_each_time(tmp_path, capsys):
    header = header_for(2, rounds=2)
    # `view --game` goes by a game's position in the file, and not by its table.
    records = [play(header, table) for table in range(100, 300)]
    path = write_replay(tmp_path / "games.replay", header, records)
    done = bullring("stats", path, "--json", "--sample=2")
    assert done.stderr == ""
    found = json.loads(done.stdout)
    assert found["games"] == 200
    assert found["sampled"]
    assert [seat["bot"] for seat in found["seats"]] == list(header.bots)
    for index, seat in enumerate(found["seats"]):
        heads = sum(record.game.totals[index] for record in records) / 400
        assert seat["heads_per_round"] == pytest.approx(heads)
        assert sum(seat["heads_by_turn"]) == pytest.approx(heads)
        assert sum(seat["heads_by_opponent"]) == pytest.approx(seat["heads_by_cause"]["sixth_card"])
        assert seat["rounds_analysed"] == 2
        assert seat["heads_lost_per_round"] > 0
        gaps = [each["heads_lost"] for each in seat["costliest"]]
        assert gaps == sorted(gaps, reverse=True)
        assert 0 < len(gaps) <= 10
        for each in seat["costliest"]:
            round = records[each["game"] - 1].game.rounds[each["round"] - 1]
            cards, row = round.turns[each["turn"] - 1]
            assert each["played"] == (row + 1 if each["at_row_choice"] else cards[index])

    command.stats(path, 2, as_json=True)
    assert capsys.readouterr().out == done.stdout


def test_it_tells_how_to_open_a_decision_and_keeps_names_as_text(tmp_path, capsys):
    header = header_for(2, rounds=2, bots=("\x1b[2Jmine\n[bold]", "never starts"))
    path = write_replay(tmp_path / "my games", header, [play(header, faults=[fault(1, 0, 0)])])
    command.stats(path, 1, as_json=False)
    said = capsys.readouterr().out
    assert f"bullring view '{path}' --game 1\n" in said
    assert "&seat=1&analysis=1" in said
    assert "one bot's opinion" in said
    assert "a sample of the rounds" in said
    assert "\x1b" not in said
    assert "seat=2" not in said


def test_a_bot_that_never_moved_has_lost_nothing_of_its_own(tmp_path, capsys):
    header = header_for(2, rounds=1)
    record = play(header, faults=[fault(1, 0, 0)])
    command.stats(write_replay(tmp_path / "replay", header, [record]), None, as_json=True)
    found = json.loads(capsys.readouterr().out)
    assert not found["sampled"]
    assert found["seats"][0]["heads_lost_per_round_interval"] is None
    assert found["seats"][1]["heads_lost_per_round"] is None
    assert found["seats"][1]["heads_by_cause"]["after_fault"] == record.game.totals[1]
    assert found["seats"][1]["heads_by_turn"] == [None] * 10


def test_a_replay_with_no_games_or_no_end_is_refused(tmp_path):
    header = header_for(rounds=1)
    with pytest.raises(CommandError, match="has no games"):
        command.stats(write_replay(tmp_path / "empty", header, []), None, as_json=True)
    path = write_replay(tmp_path / "cut", header, [play(header)])
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(CommandError, match="cut off"):
        command.stats(path, None, as_json=True)
