"""`logs`."""

from typing import Any

from bullring_cli.errors import CommandError
from bullring_cli.online.bots import find_bot, path_of, version_path
from bullring_cli.online.client import Site
from bullring_cli.online.credentials import logged_in
from bullring_cli.online.output import remark, say, say_json

_FAULTS_SHOWN = 5


def logs(
    name: str | None, league: str | None, version: int | None, match: int | None, *, as_json: bool
) -> None:
    if version and match:
        raise CommandError("give --version or --match, not both.")
    site = logged_in()
    bot = find_bot(site, name, league)
    if match:
        log, faults = _match_log(site, bot, match), []
    else:
        log = site.file(f"{version_path(bot, version)}/log").decode(errors="replace")
        faults = site.get(f"{path_of(bot)}/faults")["items"]
        faults = [each for each in faults if version in (None, each["version"])][:_FAULTS_SHOWN]
    if as_json:
        say_json({"log": log} if match else {"log": log, "faults": faults})
        return
    if log:
        say(log.rstrip())
    else:
        remark("The log is empty.")
    for fault in faults:
        say(_describe(bot, fault))


def _match_log(site: Site, bot: Any, match: int) -> str:
    path = f"/leagues/{bot['league']}/matches/{match}"
    for seat in site.get(path)["seats"]:
        if seat["bot"] == bot["name"]:
            return site.file(f"{path}/seats/{seat['number']}/log").decode(errors="replace")
    raise CommandError(f"{bot['name']} has no seat in match {match}.")


def _describe(bot: Any, fault: Any) -> str:
    match = f"--league {bot['league']} --match {fault['match']}"
    return (
        f"\n== Match {fault['match']}, version {fault['version']}: "
        f"{fault['kind'].replace('_', ' ')} ==\n{fault['problem']}\n"
        f"  Position:  {fault['url']}\n"
        f"  Log:       bullring logs {bot['name']} {match}\n"
        f"  Replay:    bullring download {match}\n"
        f"  Debug:     {fault['command']}"
    )
