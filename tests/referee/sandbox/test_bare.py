import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bullring_referee.sandbox import Bare

from .harness import python, sh, until
from .test_guests import ECHO_SERVER, WORKER, call_echo


def test_a_bot_can_listen_on_loopback(bare):
    bare.launcher = Bare(loopback=True)
    guest, _ = bare.start(python(ECHO_SERVER))
    assert call_echo(guest) == b"cba"
    assert guest.address().startswith("127.0.0.1:")


def test_a_deep_temporary_folder_does_not_break_the_socket(bare, tmp_path, monkeypatch):
    (deep := tmp_path / ("d" * 120)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(deep))
    assert call_echo(bare.start(python(ECHO_SERVER))[0]) == b"cba"


def test_secrets_are_withheld_and_the_rest_passed_on(bare, monkeypatch):
    for name in ("BULLRING_TOKEN", "DATABASE_URL", "BROKER_URL", "MODEL_PATH"):
        monkeypatch.setenv(name, "planted")
    assert bare.output(sh("env | grep =planted")) == "MODEL_PATH=planted"


def test_python_is_the_callers_own(bare):
    assert bare.output(python("import sys; print(sys.prefix)")) == sys.prefix
    assert bare.output(sh("python3 -c 'import sys; print(sys.prefix)'")) == sys.prefix


def test_the_terminals_interrupt_misses_the_bot(bare):
    assert int(bare.output(python("import os; print(os.getpgrp())"))) != os.getpgrp()


def test_the_scratch_folder_goes_on_close(bare):
    socket = bare.output(sh("echo ${BULLRING_LISTEN#unix:}"))
    assert not Path(socket).parent.exists()


def test_the_scratch_folder_goes_when_the_referee_is_killed(bare):
    script = "echo $BULLRING_LISTEN; sleep 60"
    command = [sys.executable, "-c", WORKER, "Bare", bare.folder, *sh(script)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as worker:
        try:
            said = (worker.stdout.readline() + worker.stdout.readline()).replace("started", "")
            scratch = Path(said.strip().removeprefix("unix:")).parent
            assert scratch.is_dir()
        finally:
            worker.kill()
    until(lambda: not scratch.exists())


def test_the_package_imports_without_linuxs_modules():
    code = """if True:
        import sys, psutil, subprocess
        sys.modules.update(dict.fromkeys(["fcntl", "pyseccomp", "resource", "pwd", "grp"]))
        from bullring_referee.sandbox import probe
        sys.platform = "darwin"
        print(probe().problem)
    """
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert said.stdout == "The sandbox needs Linux.\n"
