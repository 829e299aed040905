"""Uploads whose faults would show only when they are played."""

import subprocess
import unicodedata

from bullring_referee.bundles import read_upload
from tests.referee.test_bundles import tarred, zipped
from tests.support.bots import LOWEST, faults, source
from tests.support.commands import program


def compiled(tmp_path, code, *options):
    output = tmp_path / "compiled"
    command = [program("gcc"), *options, "-x", "c", "-", "-o", output]
    subprocess.run(command, input=code, text=True, check=True)
    return output.read_bytes()


def log_of_a_clean_game(arena, upload):
    outcome = arena.play(read_upload("upload", upload), tables=1)
    assert faults(outcome) == [[]], outcome.seats[0].log
    return outcome.seats[0].log


def test_a_native_library_beside_the_bot_is_loaded(arena, tmp_path):
    library = compiled(tmp_path, "int answer(void) { return 42; }", "-shared", "-fPIC")
    bot = source(LOWEST, "import ctypes; print(ctypes.CDLL('./libmine.so').answer())")
    assert "42" in log_of_a_clean_game(arena, zipped({"bot.py": bot, "libmine.so": library}))


def test_a_static_binary_runs_without_its_execute_bit(arena, tmp_path):
    code = """
        #include <unistd.h>
        int main(void) {
            write(1, "static", 6);
            execlp("python", "python", "-m", "bullring", "inner.py", (char *) 0);
        }
    """
    files = {
        "bot.toml": b'run = "./bot"\r\n',
        "bot": compiled(tmp_path, code, "-static"),
        "inner.py": source(LOWEST).encode(),
    }
    assert "static" in log_of_a_clean_game(arena, tarred(files, mode=0o600))


def test_a_script_from_windows_runs(arena):
    script = "\ufeff#!/bin/sh\r\necho script\r\nexec python -m bullring bot.py\r\n"
    files = {"bot.toml": 'run = "./start"', "start": script, "bot.py": source(LOWEST)}
    assert "script" in log_of_a_clean_game(arena, zipped(files))


def test_a_package_from_a_mac_keeps_its_non_ascii_modules_and_data(arena):
    files = {
        "bot.toml": 'entry = "stratégie.йод:Mine"',
        "stratégie/__init__.py": "",
        "stratégie/йод.py": source(LOWEST, "from .aidé import WORD; print(WORD)"),
        "stratégie/aidé.py": "WORD = open('données/重み.txt').read()",
        "données/重み.txt": "crème",
    }
    decomposed = {unicodedata.normalize("NFD", name): text for name, text in files.items()}
    assert "crème" in log_of_a_clean_game(arena, zipped(decomposed))
