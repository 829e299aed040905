"""Finding the bot that a command is about."""

import re
from typing import Any

from bullring_cli.errors import CommandError
from bullring_cli.online.client import Site
from bullring_cli.online.leagues import find_league


def bot_path(league: str, name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_:-]*", name):
        raise CommandError(
            f"{name!r} is not a bot's name. A name has Latin letters, digits, hyphens and "
            "underscores, and starts with a letter or a digit."
        )
    return f"/leagues/{league}/bots/{name}"


def path_of(bot: Any) -> str:
    return bot_path(bot["league"], bot["name"])


def own_bots(site: Site, league: str | None) -> list[Any]:
    slug = None if league is None else find_league(site, league)["slug"]
    return [bot for bot in site.items("/me/bots") if slug in (None, bot["league"])]


def find_bot(site: Site, name: str | None, league: str | None) -> Any:
    """Whichever of the two is left out must be plain from the user's own bots."""
    own = [
        bot for bot in own_bots(site, league) if name is None or bot["name"].lower() == name.lower()
    ]
    if len(own) == 1:
        return own[0]
    if own:
        choices = ", ".join(f"{bot['name']} --league {bot['league']}" for bot in own)
        raise CommandError(f"say which bot: {choices}.")
    if name is None:
        raise CommandError("you have no bot there yet. Upload one with `bullring submit BOT`.")
    return site.get(bot_path(find_league(site, league)["slug"], name))


def version_path(bot: Any, number: int | None) -> str:
    return f"{path_of(bot)}/versions/{number or bot['latest_version']}"
