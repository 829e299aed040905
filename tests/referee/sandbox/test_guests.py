"""What every launcher promises about a guest."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import psutil
import pytest

from bullring_referee.sandbox import Exit, Runtime, SandboxError, default_runtime

from .harness import Sleepers, python, sh, until

ECHO_SERVER = """
import os, grpc, numpy
from concurrent.futures import ThreadPoolExecutor
server = grpc.server(ThreadPoolExecutor(1))
echo = grpc.unary_unary_rpc_method_handler(lambda request, context: request[::-1])
server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("test", {"Echo": echo})])
server.add_insecure_port(os.environ["BULLRING_LISTEN"])
server.start()
server.wait_for_termination()
"""
BURN = """
import os, signal, time
def burn(seconds):
    while time.process_time() < seconds:
        pass
"""
WORKER = """
import sys, time, types
from pathlib import Path
from bullring_referee import sandbox
program = sandbox.Program(Path(sys.argv[2]), sys.argv[3:], sandbox.default_runtime(), 1 << 28)
log = types.SimpleNamespace(write=lambda data: print(data.decode(), end="", flush=True))
guest = getattr(sandbox, sys.argv[1])().start(program, log)
print("started", flush=True)
time.sleep(120)
"""


def call_echo(guest):
    options = [("grpc.use_local_subchannel_pool", 1)]
    with grpc.insecure_channel(until(guest.address), options) as channel:
        return channel.unary_unary("/test/Echo")(b"abc", timeout=60)


def test_a_grpc_server_answers_at_the_address(each):
    guest, _ = each.start(python(ECHO_SERVER))
    assert call_echo(guest) == b"cba"


def test_a_guest_that_never_listens_has_no_address(either):
    guest, _ = either.start_until("up", sh("echo up; sleep 60"))
    assert guest.address() is None


@pytest.mark.parametrize(
    ("script", "ending"),
    [("true", Exit(code=0)), ("exit 3", Exit(code=3)), ("kill -TERM $$", Exit(signal=15))],
)
def test_the_ending_is_reported(either, script, ending):
    assert either.run(sh(script)) == (ending, "")


@pytest.mark.parametrize("command", [["no-such-program"], ["./no-such-program"]])
def test_a_missing_command_is_the_guests_failure(either, command):
    ending, log = either.run(command)
    assert ending == Exit(code=127)
    assert "no-such-program" in log


@pytest.mark.parametrize("command", [["/"], ["a\0b"], ["\ud800"], ["true", "x" * 300_000]])
def test_an_impossible_command_is_the_guests_failure(either, command):
    ending, log = either.run(command)
    assert ending.code in (126, 127)
    assert log


def test_a_missing_folder_is_our_failure(either):
    either.folder.rmdir()
    with pytest.raises(SandboxError):
        either.start(["true"])


def test_arguments_and_variables_arrive_as_they_are(either):
    awkward = "a b'\"$HOME `id` \\\né"
    command = [*python("import os, sys; print(sys.argv[1] + os.environ['A'])"), awkward]
    assert either.output(command, env={"A": awkward}) == awkward * 2


def test_libraries_are_told_to_stay_small(either):
    script = "echo $OPENBLAS_NUM_THREADS $OMP_NUM_THREADS $MALLOC_ARENA_MAX"
    assert either.output(sh(script + " $GRPC_ENABLE_FORK_SUPPORT")) == "1 1 2 0"


def test_a_shell_finds_python_and_the_sdk(either):
    assert either.succeeds(sh("python -c 'import bullring' && python3 -c 'import google.protobuf'"))


def test_a_runtime_can_bring_more_packages(either, tmp_path):
    (tmp_path / "extra.py").write_text("print('imported')")
    (tmp_path / "extra.py").chmod(0o644)
    usual = default_runtime()
    runtime = Runtime(usual.python, usual.mounts, {"extra.py": tmp_path / "extra.py"})
    assert either.output(python("import extra"), runtime=runtime) == "imported"


def test_a_private_folder_is_usable_and_left_as_it_was(either):
    script = either.folder / "run"
    script.write_text("#!/bin/sh\npython -c 'import helper'")
    script.chmod(0o700)
    (either.folder / "helper.py").write_text("print('helped')")
    (either.folder / "helper.py").chmod(0o600)
    assert either.output(["./run"]) == "helped"
    modes = {path.name: path.stat().st_mode & 0o777 for path in either.folder.iterdir()}
    assert modes == {"run": 0o700, "helper.py": 0o600}
    assert either.folder.stat().st_mode & 0o777 == 0o700


def test_both_streams_reach_the_log_at_once(either):
    code = "import sys, time; print('out'); print('err', file=sys.stderr); time.sleep(60)"
    _, log = either.start_until("err\n", python(code))
    assert log.text == "out\nerr\n"


def test_the_streams_can_be_opened_by_name(either):
    assert either.output(sh("echo named > /dev/stderr")) == "named"


def test_megabytes_of_output_all_arrive(either):
    assert len(either.run(sh("head -c 8000000 /dev/zero"))[1]) == 8_000_000


def test_a_failing_log_does_not_block_the_guest(either):
    class FullDisk:
        def write(self, data):
            raise OSError("no space")

    guest = either.launcher.start(either.program(sh("head -c 1000000 /dev/zero")), FullDisk())
    assert until(guest.poll) == Exit(code=0)
    guest.close()


@pytest.mark.parametrize("afterwards", ["os.wait()", "time.sleep(60)"])
def test_a_childs_cpu_time_is_charged(each, afterwards):
    code = f"""
        if os.fork() == 0:
            burn(0.2)
            print("burnt")
            os._exit(0)
        {afterwards}
        time.sleep(60)
    """
    guest, _ = each.start_until("burnt", python(BURN, code))
    until(lambda: guest.cpu_seconds() >= 0.17)  # a reaped child is counted in whole ticks
    before = guest.cpu_seconds()
    guest.close()
    assert guest.cpu_seconds() >= before


def test_a_child_that_nobody_waits_for_is_charged(each_sandbox):
    code = """
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        if os.fork() == 0:
            burn(0.2)
            print("burnt")
            time.sleep(60)
        time.sleep(60)
    """
    others = set(psutil.Process().children(recursive=True))
    guest, _ = each_sandbox.start_until("burnt", python(BURN, code))
    until(lambda: not guest.is_awake())
    before = guest.cpu_seconds()
    child = [p for p in psutil.Process().children(recursive=True) if p not in others][-1]
    child.kill()
    until(lambda: not child.is_running())
    assert guest.cpu_seconds() >= before >= 0.2


def test_cpu_time_is_finer_than_the_kernels_ticks(each):
    guest, _ = each.start(sh("while :; do :; done"))
    readings = set()
    until(lambda: readings.add(guest.cpu_seconds()) or len(readings) > 5)
    assert any(round(seconds * 1e6) % 10_000 for seconds in readings)


def test_a_sleeper_is_not_awake_whatever_it_calls_itself(either):
    code = "import ctypes, time; ctypes.CDLL(None).prctl(15, b'x) R ('); print(1); time.sleep(60)"
    guest, _ = either.start_until("1", python(code))
    until(lambda: not guest.is_awake())
    assert guest.poll() is None


def test_a_busy_thread_in_a_child_is_awake(either):
    code = """
        import hashlib, threading
        def think():
            print("thinking")
            hashlib.pbkdf2_hmac("sha256", b"", b"", 10**8)
        if os.fork() == 0:
            threading.Thread(target=think).start()
        time.sleep(60)
    """
    guest, _ = either.start_until("thinking", python(BURN, code))
    start = guest.cpu_seconds()
    until(lambda: guest.cpu_seconds() > start + 0.05)
    until(guest.is_awake)


def test_nothing_survives_close(each):
    sleepers = Sleepers()
    nap = sleepers.command
    guest, _ = each.start(sh(f"trap '' TERM; ({nap} &); setsid {nap} & {nap}"))
    until(lambda: len(sleepers.alive()) == 3)
    guest.close()
    assert guest.poll() == Exit(signal=signal.SIGKILL)
    until(lambda: not sleepers.alive())


def test_a_daemon_dies_with_the_sandboxed_bot(each_sandbox):
    sleepers = Sleepers()
    script = f"setsid {sleepers.command} & until grep -qsx sleep /proc/$!/comm; do :; done"
    assert each_sandbox.run(sh(script))[0] == Exit(code=0)
    assert not sleepers.alive()


def test_nothing_survives_the_death_of_the_worker(either):
    sleepers = Sleepers()
    script = f"setsid {sleepers.command} & {sleepers.command}"
    arguments = [type(either.launcher).__name__, either.folder, *sh(script)]
    with subprocess.Popen([sys.executable, "-c", WORKER, *arguments], stdout=-1) as worker:
        try:
            assert worker.stdout.readline() == b"started\n"
            until(lambda: len(sleepers.alive()) == 2)
            family = psutil.Process(worker.pid).children(recursive=True)
        finally:
            worker.kill()
    until(lambda: all(map(is_dead, family)))


def is_dead(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_guest_outlives_the_thread_that_started_it(either):
    with ThreadPoolExecutor(1) as pool:
        guest, _ = pool.submit(either.start, python(ECHO_SERVER)).result()
    assert call_echo(guest) == b"cba"


def test_any_thread_may_call_anything_at_any_time(each):
    guest, _ = each.start(["sleep", "60"])
    calls = [guest.poll, guest.cpu_seconds, guest.is_awake, guest.address, guest.kill, guest.close]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda call: call(), calls * 5))
    assert guest.poll() == Exit(signal=signal.SIGKILL)
    assert not guest.is_awake()


def test_no_file_is_left_open(each):
    def open_files():
        return {path.name for path in os.scandir("/proc/self/fd")}

    each.run(["true"])
    before = len(open_files())
    each.run(["true"])
    assert len(open_files()) <= before
