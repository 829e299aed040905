"""The named runtimes that this machine can give to bots."""

import platform
from importlib.metadata import version

from bullring_referee.bundles.manifest import DEFAULT_RUNTIME


def installed() -> dict[str, list[str]]:
    """Each runtime that is ready here, and what it holds, as lines for people."""
    return {DEFAULT_RUNTIME: [f"Python {platform.python_version()}", f"numpy {version('numpy')}"]}
