import subprocess
import sys

import pytest

from tests.support.commands import ROOT, program


@pytest.mark.timeout(600)
def test_the_short_drill():
    program("bwrap"), program("redis-server")
    command = [sys.executable, "-m", "tests.drill", "--matches=0"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert "The drill passed" in done.stdout, done.stdout + done.stderr
