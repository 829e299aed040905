"""Root and ordinary users reach the sandbox by different roads. Root's run covers both."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.ordinary_user import CHECKOUT, USER, as_ordinary_user

from .harness import require_bwrap


@pytest.mark.skipif(os.geteuid() != 0, reason="the whole suite is running as an ordinary user")
def test_the_sandbox_holds_for_an_ordinary_user(tmp_path):
    require_bwrap()
    os.chown(tmp_path, USER, USER)
    here = Path(__file__).parent
    # This user has no cgroups, so `sandbox` is the fallback already.
    selection = [here, "-k", "not fallback] and not fallback- and not bare and not guard_off"]
    options = [f"--confcutdir={here}", f"--basetemp={tmp_path}/run", "-p", "no:cacheprovider"]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "pytest_timeout", *options, *selection]
    result = subprocess.run(
        as_ordinary_user([*command, "-W", "ignore::pytest.PytestConfigWarning"], [tmp_path]),
        cwd=CHECKOUT,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
