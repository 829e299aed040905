"""`submit`."""

import re
import time
from pathlib import Path
from typing import Any

from bullring_cli.errors import CommandError
from bullring_cli.online.bots import bot_path
from bullring_cli.online.client import Site, SiteDown
from bullring_cli.online.credentials import logged_in
from bullring_cli.online.leagues import find_league
from bullring_cli.online.output import remark, say, say_json
from bullring_cli.words import counted
from bullring_referee.bundles import Bundle, BundleError, read_path
from bullring_referee.text import megabytes

POLL_SECONDS = 0.5
_OUTAGE_SECONDS = 60
_LOG_LINES = 50
_STAGES = {
    "waiting": "Waiting for a worker...",
    "running": "Being checked...",
    "held": "Held, and it will go on by itself:",
}


def submit(bot: Path, league: str | None, name: str | None, *, as_json: bool) -> int:
    """Returns the exit code."""
    if re.match(r"house:|grpc:", str(bot)):
        raise CommandError("only a .py file, a folder or an archive can be submitted.")
    site = logged_in()
    found = find_league(site, league)
    bundle = _pack(bot, found["upload_bytes"])
    name = _name_for(bot) if name is None else name
    versions = f"{bot_path(found['slug'], name)}/versions"
    archive = _archive(bundle, found["upload_bytes"])
    remark(f"Uploading {counted(len(bundle.files), 'file')} to {found['name']} as {name}.")
    version = site.post(versions, files={"file": ("bot.zip", archive)})
    path = f"{versions}/{version['number']}"
    was_known = version["state"] == "accepted"
    version = _follow(site, path, version)
    log = site.file(f"{path}/log").decode(errors="replace")
    if as_json:
        say_json(version | {"log": log})
    else:
        _report(version, "The site has checked these files before." if was_known else log)
    return 0 if version["state"] == "accepted" else 1


def _pack(bot: Path, max_bytes: int) -> Bundle:
    try:
        return read_path(bot, max_bytes)
    except BundleError as error:
        raise CommandError(str(error)) from None


def _archive(bundle: Bundle, max_bytes: int) -> bytes:
    """The site would hang up on one that is too big, and the reason might be lost."""
    archive = bundle.to_zip()
    if len(archive) > max_bytes:
        raise CommandError(f"packed, the bot is over the limit of {megabytes(max_bytes)}.")
    return archive


def _name_for(bot: Path) -> str:
    path = bot.resolve()
    # So many files have this name that it says nothing.
    stem = path.parent.name if path.name == "bot.py" else path.name
    stem = re.sub(r"\.(py|zip|tgz|tar|tar\.gz)$", "", stem, flags=re.IGNORECASE)
    name = re.sub(r"[ .]+", "-", stem).strip("-_")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", name):
        raise CommandError(f"{stem!r} will not do as the bot's name. Give one with --name.")
    return name


def _follow(site: Site, path: str, version: Any) -> Any:
    stage, heard_at = None, time.monotonic()
    try:
        while version["state"] == "checking":
            if version["stage"] != stage:
                stage = version["stage"]
                remark(f"{_STAGES.get(stage, stage)} {version['problem']}".rstrip())
            time.sleep(POLL_SECONDS)
            try:
                version, heard_at = site.get(path), time.monotonic()
            except SiteDown as error:
                if time.monotonic() > heard_at + _OUTAGE_SECONDS:
                    raise CommandError(f"{error} The upload is kept: {version['url']}") from None
    except KeyboardInterrupt:
        remark(f"The check goes on: {version['url']}")
        raise
    return version


def _report(version: Any, log: str) -> None:
    lines = log.splitlines()
    if version["state"] == "accepted" and len(lines) > _LOG_LINES:
        lines = [line for line in lines if line.startswith(("== ", "[referee] "))]
        lines.append("`bullring logs` has what the bot printed.")
    if lines:
        say("\n".join(lines) + "\n")
    title = f"{version['bot']}, version {version['number']},"
    if version["late"]:
        say(f"{title} is accepted for practice only: the league's deadline has passed.")
    elif version["state"] == "accepted":
        say(f"{title} is accepted{', and is now active' if version['active'] else ''}.")
    elif version["state"] == "rejected":
        say(f"{title} is rejected: {version['problem']}")
    else:
        say(f"{title} could not be checked, so submit it again: {version['problem']}")
    say(version["url"])
