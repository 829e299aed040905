"""Misbehaving bots in real matches. Root's run also repeats these as an ordinary user."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest

from bullring.engine import Rules
from bullring_referee.limits import Limits
from bullring_referee.match import clock
from bullring_referee.match.logs import LOG_BYTES
from bullring_referee.sandbox import Bubblewrap, cgroups, sandboxed
from tests.support.bots import Arena, faults, source

from .harness import Sleepers, require_bwrap
from .misbehaving import CASES, IMPORTS, charging_only_during_calls

RULES = Rules(players=3, rounds=1)


@pytest.fixture
def arena(tmp_path):
    require_bwrap()
    return Arena(tmp_path, Bubblewrap())


@pytest.fixture
def host(public_folder, monkeypatch):
    """What there is for a bot to aim at."""
    monkeypatch.setenv("PLANTED", "x")
    monkeypatch.setattr(clock, "SLEEP_SECONDS", 1.0)
    (public_folder / "secret").write_text("x")
    sleepers, guests, close = Sleepers(), [], sandboxed.SandboxedGuest.close
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield {
            "folder": str(public_folder),
            "port": server.getsockname()[1],
            "pid": os.getpid(),
            "sleeper": sleepers.command,
            "sleepers": sleepers,
            "guests": guests,
        }
    for guest in guests:
        close(guest)


def own_cgroups(monkeypatch):
    made, new = [], cgroups._new_cgroup.__wrapped__

    def noted(home):
        for folder in new(home):
            made.append(folder)
            yield folder

    monkeypatch.setattr(cgroups, "_new_cgroup", contextmanager(noted))
    return made


def what_went_wrong(arena, case, host, monkeypatch):
    """Nothing, if the guard held."""
    body = f"""
        def choose_card(self, view):
            if view.turn == 3:
                {case.deed.format(**host)}
            return view.hand[0]
    """
    made, before = own_cgroups(monkeypatch), set(psutil.Process().children(recursive=True))
    bot = source(body, IMPORTS + case.above)
    outcome = arena.play(bot, tables=1, rules=RULES, limits=Limits(**case.limits))
    [found], log = faults(outcome), outcome.seats[0].log
    assert outcome.games[0].game.is_over
    assert [seat.decisions >= 10 for seat in outcome.seats[1:]] == [True, True]
    left = set(psutil.Process().children(recursive=True)) - before
    problems = {
        "fault": [fault[:2] for fault in found] != [(0, case.fault)] * bool(case.fault),
        "log": case.told not in log or len(log) > LOG_BYTES + 1000,
        "remains": left or host["sleepers"].alive() or [each for each in made if each.exists()],
    }
    return {name for name, is_wrong in problems.items() if is_wrong}, found, log[-1000:]


@pytest.mark.parametrize("name", CASES)
def test_the_guard_holds(arena, host, monkeypatch, name):
    wrong, found, log = what_went_wrong(arena, CASES[name], host, monkeypatch)
    assert not wrong, (found, log)


@pytest.mark.parametrize("name", CASES)
def test_with_the_guard_off_that_test_fails(arena, host, monkeypatch, name):
    case = CASES[name]
    case.guard_off(monkeypatch, host)
    wrong, found, log = what_went_wrong(arena, case, host, monkeypatch)
    assert wrong
    # It must fail because the bot got its way, and not because the sandbox broke.
    assert not found or "exited" in case.told, (found, log)


@pytest.mark.parametrize("guard", ["on", "off"])
def test_thinking_between_calls_is_charged(arena, monkeypatch, guard):
    if guard == "off":
        charging_only_during_calls(monkeypatch, None)
    ponderer = """
        def choose_card(self, view):
            if view.turn == 3:
                threading.Thread(target=lambda: (time.sleep(0.1), burn(0.3))).start()
            return view.hand[0]
    """
    slow = """
        def choose_card(self, view):
            time.sleep(2 if view.turn == 3 else 0)
            return view.hand[0]
    """
    bots = source(ponderer, IMPORTS), source(slow)
    outcome = arena.play(*bots, tables=1, rules=RULES, limits=Limits(decision_seconds=0.005))
    assert [fault[:2] for fault in faults(outcome)[0]] == [(0, "out_of_time")] * (guard == "on")


def test_sleeping_buys_no_time_to_think(arena):
    bot = """
        def choose_card(self, view):
            if view.turn == 3:
                for _ in range(50):
                    burn(0.01), time.sleep(0.02)
            return view.hand[0]
    """
    limits = Limits(decision_seconds=0.005)
    outcome = arena.play(source(bot, IMPORTS), tables=1, rules=RULES, limits=limits)
    assert "CPU time" in outcome.seats[0].problem


def thinker(share, above=""):
    return source(
        f"def choose_card(self, view):\n    burn({share} * 0.02)\n    return view.hand[0]",
        IMPORTS + above,
    )


def test_with_every_core_busy_a_bot_within_its_time_never_forfeits(arena, monkeypatch):
    monkeypatch.setattr(clock, "SLEEP_SECONDS", 0.5)
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 60: pass"]
    with ExitStack() as busy:
        for _ in range(2 * len(os.sched_getaffinity(0))):
            busy.callback(busy.enter_context(subprocess.Popen(spin)).kill)
        outcome = arena.play(thinker(0.9), tables=3, rules=RULES)
    assert faults(outcome) == [[]] * 3


def test_a_stall_of_the_whole_host_is_no_bots_fault(tmp_path):
    """The referee and its bot are stopped together for longer than all of the bot's allowances."""
    require_bwrap()
    script = f"""
from pathlib import Path
from bullring.engine import Rules
from bullring_referee.match import clock, seat
from bullring_referee.sandbox import Bubblewrap
from tests.support.bots import Arena, faults
clock.SLEEP_SECONDS, choose = 0.5, seat.Seat.choose_cards
seat.Seat.choose_cards = lambda *given: (print("turn", flush=True), choose(*given))
arena, rules = Arena(Path({str(tmp_path)!r}), Bubblewrap()), Rules(players=3, rounds=1)
print(faults(arena.play({thinker(0.8)!r}, tables=3, rules=rules)))
"""
    with psutil.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as referee:
        referee.stdout.readline()
        family = [referee, *referee.children(recursive=True)]
        for process in family:
            process.send_signal(signal.SIGSTOP)
        subprocess.run(["sleep", "2.5"], check=True)
        for process in reversed(family):
            process.send_signal(signal.SIGCONT)
        assert referee.stdout.readlines()[-1] == "[[], [], []]\n"
