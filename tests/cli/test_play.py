import json
import os
import signal
import subprocess
import sys

import psutil
import pytest
from scipy.special import stdtrit

from bullring.replay import ReplayReader
from bullring_cli.playing.pool import split_evenly, split_into_matches
from bullring_cli.playing.results import print_faults
from bullring_referee.averages import RatioEstimate, student_t, wilson_interval
from tests.support.bots import LOWEST, source
from tests.support.commands import BULLRING, bullring, eventually, program, readme_bot
from tests.support.servers import free_port, listens, survivors


def play(*arguments, **options):
    done = bullring("play", *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_readmes_bot_plays_and_beats_random(tmp_path):
    (tmp_path / "bot.py").write_text(readme_bot())
    result = play("bot.py", *["house:random"] * 3, "--games=50", "--seed=0", cwd=tmp_path)
    mine, *others = result["seats"]
    assert result["games"] == 50
    assert mine["bot"] == "bot.py"
    assert mine["faults"] == {}
    assert result["decisions"] > 40 * result["rounds"]
    assert mine["heads_per_round"] < min(seat["heads_per_round"] for seat in others)
    assert sum(seat["win_share"] for seat in result["seats"]) == pytest.approx(1)
    gap = result["gaps"][0]
    assert gap["seats"] == [0, 1]
    assert gap["gap"] == pytest.approx(others[0]["heads_per_round"] - mine["heads_per_round"])
    assert 0 < gap["interval"][0] < gap["gap"] < gap["interval"][1]
    assert len(result["gaps"]) == 6
    assert [path.name for path in tmp_path.iterdir()] == ["bot.py"]


def test_the_same_seed_gives_the_same_games_sandboxed_or_not_and_on_one_core(tmp_path):
    program("bwrap")

    def replay(*flags, prefix=()):
        file = tmp_path / "games.replay"
        arguments = ["play", "house:random", "house:greedy", "--games=30", f"--replay={file}"]
        subprocess.run([*prefix, BULLRING, *arguments, *flags], check=True, capture_output=True)
        return file.read_bytes()

    one_core = [program("taskset"), "-c", str(min(os.sched_getaffinity(0)))]
    first = replay("--seed=0")
    assert replay("--seed=0", "--sandbox", prefix=one_core) == first
    assert replay("--seed=1") != first


def test_rules_reach_the_games(tmp_path):
    file = tmp_path / "games.replay"
    flags = ["--games=2", "--rounds=3", "--deck=tactics", "--automatic-rows", f"--replay={file}"]
    assert play("house:random", "house:random", *flags)["rounds"] == 6
    with file.open("rb") as stream:
        header = ReplayReader(stream).header
    assert len(header.rules.cards) == 24
    assert header.rules.automatic_rows is True
    assert header.bots == ("house:random", "house:random")


def test_faults_and_prints_are_shown_as_text_and_the_exit_code_is_0(tmp_path):
    bot = tmp_path / "[bold]x.py"
    bot.write_text(source("def choose_card(s, v): raise ValueError('\\x1b[31m')", "print('hi')"))
    done = bullring("play", bot.name, "house:random", "--games=3", cwd=tmp_path)
    assert done.returncode == 0
    assert "[bold]x.py: exception × 3." in done.stdout
    assert "[bold]x.py | hi" in done.stderr
    assert "Traceback" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


def test_a_bot_that_cannot_start_is_told_once_and_by_its_own_name(tmp_path):
    (tmp_path / "mine.py").write_text(source(LOWEST, "import helper"))
    (tmp_path / "helper.py").touch()
    (tmp_path / "bot.toml").touch()
    done = bullring("play", "mine.py", "house:random", "--games=50", cwd=tmp_path)
    assert done.stderr.count('File "mine.py", line 3') == 1
    assert "give its folder" in done.stderr
    assert done.stderr.count("the bot.toml beside it is not read") == 1
    assert "never moved" in done.stdout
    assert "Its log says: ModuleNotFoundError: No module named 'helper'" in done.stdout


def test_a_file_that_gitignore_leaves_out_is_pointed_out(tmp_path):
    files = {"bot.py": source(LOWEST, "open('w.npy')"), "w.npy": "", ".gitignore": "*.npy"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = bullring("play", ".", "house:random", "--games=1", cwd=tmp_path)
    assert "w.npy is not among the bot's files. Does a .gitignore" in done.stderr


def test_a_backslash_is_blamed_for_a_file_that_is_there(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/w.txt").touch()
    (tmp_path / "bot.py").write_text(source(LOWEST, r"open('data\\w.txt')"))
    done = bullring("check", ".", cwd=tmp_path)
    assert "Write / in its place: data/w.txt" in done.stdout
    assert ".gitignore" not in done.stdout


def test_a_replay_never_replaces_another_kind_of_file(tmp_path):
    (tmp_path / "bot.py").write_text(readme_bot())
    done = bullring("play", "bot.py", "house:random", "--replay=bot.py", cwd=tmp_path)
    assert done.returncode == 1
    assert (tmp_path / "bot.py").read_text() == readme_bot()


def test_a_running_bot_plays_with_the_clocks_off(tmp_path):
    thinker = (
        "def choose_card(s, v):\n    time.sleep(1 if v.turn == 0 else 0)\n    return v.hand[0]"
    )
    (tmp_path / "bot.py").write_text(source(thinker))
    port = free_port()
    env = {**os.environ, "BULLRING_LISTEN": f"127.0.0.1:{port}"}
    with subprocess.Popen([sys.executable, "-m", "bullring", tmp_path / "bot.py"], env=env) as bot:
        try:
            eventually(lambda: listens(port))
            result = play(f"grpc://127.0.0.1:{port}", "house:random", "--games=1", "--rounds=1")
        finally:
            bot.kill()
    assert result["seats"][0]["faults"] == {}
    assert result["seats"][0]["seconds_per_decision"] >= 1 / 20


def test_ctrl_c_prints_what_there_is_and_leaves_nothing(tmp_path):
    (tmp_path / "bot.py").write_text(source(LOWEST, "print('started')"))
    command = [BULLRING, "play", "bot.py", "house:random", "--games=1000000", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*command, "--replay=part.replay"], cwd=tmp_path, start_new_session=True, **pipes
    ) as process:
        assert "started" in process.stderr.readline()
        family = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate()
    games = json.loads(out)["games"]
    assert process.returncode == 130
    assert "Traceback" not in err
    assert f"{games:,} games" in bullring("verify", tmp_path / "part.replay").stdout
    eventually(lambda: not survivors(family))


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["house:random"], "2 to 10 players, not 1"),
        (["house:random", "house:nobody"], "no house bot 'nobody'"),
        (["greedy"], "Did you mean house:greedy?"),
        (["house:random", "greedy"], "Did you mean house:greedy?"),
        (["house:random", "grpc://nowhere"], "grpc://HOST:PORT"),
        (["house:random", "house:random", "--rounds=2", "--target=9"], "not both"),
        (["house:random", "--preset=blitz"], "no preset 'blitz', only classic, duel"),
        (["house:random"] * 3 + ["--preset=duel"], "tables seat 2 bots, not 3"),
        (["house:random", "--preset=duel", "--league=demo"], "no other flag"),
        (["house:random", "house:random", "--replay=no/such/folder"], "cannot write"),
    ],
)
def test_a_slip_gets_one_line(tmp_path, arguments, told):
    done = bullring("play", *arguments, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout == ""
    assert done.stderr.count("\n") == 1
    assert told in done.stderr


def test_a_flag_says_plainly_that_it_wants_a_whole_number():
    done = bullring("play", "house:random", "house:random", "--decision-ms=0.5")
    assert done.returncode == 2
    assert "'--decision-ms': '0.5' is not a whole number." in done.stderr


@pytest.mark.parametrize("words", [["play", "--games=1", "house:random"], ["check"]])
def test_a_lone_files_fault_names_that_file(tmp_path, words):
    (tmp_path / "main.py").write_text(source("def choose_card(self, view): return 1 / 0"))
    done = bullring(*words, "main.py", cwd=tmp_path)
    assert "(main.py, line " in done.stdout
    assert "bot.py" not in done.stdout + done.stderr


@pytest.mark.parametrize("games", [1, 25, 26, 1000, 5000])
@pytest.mark.parametrize("split", [split_into_matches, split_evenly])
def test_every_game_is_in_exactly_one_match(split, games):
    matches = list(split(games))
    assert [table for match in matches for table in match] == list(range(games))
    assert max(map(len, matches)) <= 256


def test_a_whole_series_takes_one_small_match_and_seven_equal_ones():
    assert [len(match) for match in split_evenly(1005)] == [25] + [140] * 7


@pytest.mark.parametrize("degrees", [49, 50, 1023, 10**6])
def test_students_t_is_scipys(degrees):
    assert student_t(degrees) == pytest.approx(stdtrit(degrees, 0.975), rel=1e-8)


def test_intervals_match_the_textbook():
    mean = RatioEstimate()
    for value in 2, 4, 4, 4, 5, 5, 7, 9:
        mean.add(value)
    assert mean.value == 5
    assert mean.half_width == pytest.approx(1.7875, abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize(
    ("problem", "is_offered"),
    [
        ("The bot used more CPU time than it had.", True),
        ('The bot printed "PLAY 9", but did not end the line and flush it.', False),
    ],
)
def test_more_time_is_offered_only_where_it_could_help(capsys, problem, is_offered):
    print_faults([{"bot": "mine", "faults": {"out_of_time": 1}, "problem": problem}])
    assert ("--decision-ms" in capsys.readouterr().out) is is_offered
