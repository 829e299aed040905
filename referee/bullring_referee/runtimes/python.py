"""A Python of the operator's choice, with the libraries of a requirements file."""

import json
import re
import sys
from importlib.metadata import requires
from pathlib import Path

from bullring_referee.runtimes import tools
from bullring_referee.runtimes.errors import SetupError
from bullring_referee.runtimes.store import Record

_OLDEST_PYTHON = (3, 11)
_SDK_NEEDS = re.compile(r"(grpcio|protobuf|numpy)[<>=]")
_DESCRIBE = """
import importlib.metadata, json, os, platform, sys, sysconfig
python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
prefixes = {sys.base_prefix, sys.base_exec_prefix}
print(json.dumps({
    "python": python,
    "version": platform.python_version(),
    "own": sorted({os.path.join(top, lib) for top in prefixes for lib in ("lib", sys.platlibdir)}),
    "site": sorted({os.path.realpath(sysconfig.get_path(lib)) for lib in ("purelib", "platlib")}),
    "libraries": {each.name: each.version for each in importlib.metadata.distributions()},
}))
"""


def make(folder: Path, *, interpreter: str, requirements: Path | None) -> Record:
    if requirements and not requirements.is_file():
        raise SetupError(f"there is no file {requirements}.")
    _check_version(interpreter)
    tools.run(interpreter, "-I", "-m", "venv", folder)
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    wanted = [need for need in requires("bullring") or () if _SDK_NEEDS.match(need)]
    if requirements:
        wanted += ["--requirement", str(requirements)]
    tools.run(python, "-I", "-m", "pip", "install", "--quiet", "--no-input", *wanted)
    facts = json.loads(tools.run(python, "-I", "-c", _DESCRIBE))
    libraries = [
        f"{name} {version}" for name, version in facts["libraries"].items() if name != "pip"
    ]
    return Record(
        folder=str(folder),
        contents=[f"Python {facts['version']}", *sorted(libraries, key=str.lower)],
        search_paths={"PYTHONPATH": facts["site"]},
        mounts=[facts["python"], *(path for path in facts["own"] if Path(path).is_dir())],
        python=facts["python"],
    )


def _check_version(interpreter: str) -> None:
    version = tools.run(interpreter, "-c", "import platform; print(platform.python_version())")
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_PYTHON:
        oldest = ".".join(map(str, _OLDEST_PYTHON))
        raise SetupError(f"{interpreter} is not Python {oldest} or later, which the SDK needs.")
