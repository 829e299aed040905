"""What is done to a bot's folder after its build, so that code as people write it works."""

import json
import re
from contextlib import suppress
from pathlib import Path

from bullring_referee.bundles import Bundle
from bullring_referee.sandbox import Runtime

_RUNTIME_PACKAGES = ("bullring", "@grpc/grpc-js", "@grpc/proto-loader")
_SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts")


def offer_packages_to_es_modules(bundle: Bundle, runtime: Runtime, folder: Path) -> None:
    """Node's `import` ignores NODE_PATH, so give the bot packages that forward to the runtime's."""
    scripts = [code for path, code in bundle.files.items() if path.endswith(_SCRIPT_SUFFIXES)]
    for modules in runtime.search_paths.get("NODE_PATH", ()):
        for name in _RUNTIME_PACKAGES:
            imports = re.compile(rb"""(?:from|import\()\s*+["']%b["']""" % name.encode())
            if Path(modules, name).is_dir() and any(map(imports.search, scripts)):
                _forward(folder / "node_modules" / name, Path(modules, name))


def _forward(package: Path, original: Path) -> None:
    with suppress(FileExistsError, NotADirectoryError):  # what the bot has there stays
        package.mkdir(parents=True)
        (package / "package.json").write_text('{"main": "index.js"}\n')
        (package / "index.js").write_text(f"module.exports = require({json.dumps(str(original))});")
        for path in package.parents[1], package.parent, package, *package.iterdir():
            path.chmod(0o755)  # root's bots run as another user, and its umask may be strict
