"""What a BOT on the command line stands for."""

import difflib
import json
import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bullring_cli.errors import CommandError
from bullring_referee import house
from bullring_referee.bundles import UPLOAD_BYTES, Bundle, BundleError, read_path
from bullring_referee.match import DebuggedBot
from bullring_referee.match.addresses import split_address
from bullring_referee.text import printable

# A comma starts an override only before `name=`, so that a value can be a list.
_BEFORE_OVERRIDE = re.compile(r",(?=[\w-]+=)")


@dataclass(frozen=True)
class Source:
    bundle: Bundle
    path: Path | None
    """None for a house bot."""
    parameters: dict[str, Any]
    """Those of its bot.toml, with the command line's on top."""


def read_source(bot: str, max_bytes: int = UPLOAD_BYTES) -> Source | DebuggedBot:
    """`NAME,depth=3,style=bold` overrides two parameters."""
    try:
        if bot.startswith("grpc://"):
            return _running(bot.removeprefix("grpc://").removesuffix("/"))
        name, *overrides = _split(bot)
        path = None if name.startswith("house:") else _existing(name)
        bundle = read_path(path, max_bytes) if path else house.house_bundle(name[len("house:") :])
    except (BundleError, OSError) as error:
        named = str(error).startswith(Path(bot).name or bot)
        raise CommandError(str(error) if bot and named else f"{bot}: {error}") from None
    defaults, changes = bundle.manifest.parameters, dict(map(_override, overrides))
    for key in changes:
        # A slip here would compare a bot with itself.
        if not any(key.encode(errors="replace") in content for content in bundle.files.values()):
            warning = f"bullring: warning: no file of {name} mentions the parameter {key}"
            print(printable(warning), file=sys.stderr)
    return Source(bundle, path, {**defaults, **changes})


def path_of(bot: str) -> Path | None:
    """None for a bot that is not a file or a folder."""
    return None if bot.startswith(("house:", "grpc://")) else Path(_split(bot)[0])


def short_name(bot: str) -> str:
    """For a replay, which gets shared: the bot's file, without the folders above it."""
    return printable(bot if "://" in bot else Path(bot).resolve().name)


def _split(bot: str) -> list[str]:
    return [bot] if Path(bot).exists() else _BEFORE_OVERRIDE.split(bot)


def _running(address: str) -> DebuggedBot:
    try:
        split_address(address)
    except ValueError:
        raise BundleError("Give a running bot as grpc://HOST:PORT.") from None
    return DebuggedBot(address)


def _existing(name: str) -> Path:
    if name and Path(name).exists():
        return Path(name)
    close = difflib.get_close_matches(name, house.NAMES, n=1)
    hint = f" Did you mean house:{close[0]}?" if close else ""
    raise BundleError(f"There is no such file or folder.{hint}")


def _override(text: str) -> tuple[str, Any]:
    """The value is read as in bot.toml, and as plain text if it cannot be."""
    name, _, written = text.partition("=")
    if written.lower() in ("true", "false"):
        written = written.lower()
    try:
        value = tomllib.loads(f"value = {written}")["value"]
        json.dumps(value, allow_nan=False)
    except (ValueError, TypeError):
        # TOML has no `.5`, and passing that on as text would be a nasty surprise.
        value = float(written) if re.fullmatch(r"[+-]?(\d+\.\d*|\.\d+)", written) else written
    return name, value
