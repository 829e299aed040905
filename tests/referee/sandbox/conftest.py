import contextlib
import tempfile
from pathlib import Path

import pytest

from bullring_referee.sandbox import Bare, Bubblewrap

from .harness import Harness, require_bwrap

LAUNCHERS = {
    "sandbox": Bubblewrap,
    "fallback": lambda: Bubblewrap(cgroups=False),
    "bare": Bare,
}


@pytest.fixture
def harness(tmp_path):
    """Makes a harness for the named launcher. The bot's folder is as private as a worker's."""
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    with contextlib.ExitStack() as guests:

        def make(name):
            if name != "bare":
                require_bwrap()
            return Harness(LAUNCHERS[name](), folder, guests)

        yield make


@pytest.fixture
def bare(harness):
    return harness("bare")


@pytest.fixture
def sandbox(harness):
    return harness("sandbox")


@pytest.fixture(params=["sandbox", "fallback"])
def each_sandbox(request, harness):
    return harness(request.param)


@pytest.fixture(params=["sandbox", "bare"])
def either(request, harness):
    return harness(request.param)


@pytest.fixture(params=list(LAUNCHERS))
def each(request, harness):
    return harness(request.param)


@pytest.fixture
def public_folder():
    """A folder that the host's permissions keep nobody from, unlike `tmp_path`."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)
