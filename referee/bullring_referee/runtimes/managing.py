"""What the operator does: add and remove runtimes."""

import sys
from functools import partial
from pathlib import Path

from bullring_referee.bundles.manifest import DEFAULT_RUNTIME, RUNTIME_NAME, RUNTIME_NAME_RULE
from bullring_referee.runtimes import cpp, java, javascript, store
from bullring_referee.runtimes import python as custom_python
from bullring_referee.runtimes.errors import SetupError

RECIPES = {"javascript": javascript.make, "cpp": cpp.make, "java": java.make}


def add(name: str, *, requirements: Path | None = None, python: str | None = None) -> list[str]:
    """Set a runtime up, in place of any of that name. Returns what it holds."""
    _check_name(name)
    is_custom = bool(requirements or python)
    if name in RECIPES:
        if is_custom:
            raise SetupError(f"{name} is not a Python runtime. Give yours another name.")
        return store.install(name, RECIPES[name]).contents
    if not is_custom:
        raise SetupError(
            f"there is no recipe for {name}, only for {', '.join(RECIPES)}. "
            "For a Python with libraries of its own, add --requirements FILE."
        )
    recipe = partial(
        custom_python.make, interpreter=python or sys.executable, requirements=requirements
    )
    return store.install(name, recipe).contents


def remove(name: str) -> None:
    _check_name(name)
    if not store.read(name):
        raise SetupError(f"there is no runtime {name} in {store.home()}.")
    store.uninstall(name)


def command_to_add(name: str) -> str:
    return f"bullring runtime add {name}" + ("" if name in RECIPES else " --requirements FILE")


def _check_name(name: str) -> None:
    if name == DEFAULT_RUNTIME:
        raise SetupError(f"{name} is part of Bullring. A Python of your own needs another name.")
    if not RUNTIME_NAME.fullmatch(name):
        raise SetupError(f"{name!r} will not do: {RUNTIME_NAME_RULE}.")
