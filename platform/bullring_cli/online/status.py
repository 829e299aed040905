"""`status`."""

from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bullring_cli.online.bots import find_bot, own_bots, path_of
from bullring_cli.online.credentials import logged_in
from bullring_cli.online.output import say, say_json
from bullring_referee.text import printable

_WIDEST = 200


def status(name: str | None, league: str | None, *, as_json: bool) -> None:
    site = logged_in()
    found = own_bots(site, league) if name is None else [find_bot(site, name, league)]
    bots = [bot | {"versions": list(site.items(f"{path_of(bot)}/versions"))} for bot in found]
    if as_json:
        say_json({"site": site.address, "bots": bots})
    elif not bots:
        say(f"You have no bot at {site.address} yet. Upload one with `bullring submit BOT`.")
    else:
        shown = [
            (bot, version)
            for bot in bots
            for version in bot["versions"]
            if name or _is_current(bot, version)
        ]
        Console(width=_WIDEST).print(_table(shown))
        for _, version in shown:
            if why := version["benched"]["detail"] if version["benched"] else version["problem"]:
                say(f"\n{version['bot']}, version {version['number']}: {why}")


def _is_current(bot: Any, version: Any) -> bool:
    is_the_reason = version["benched"] and bot["active_version"] is None
    return bool(version["active"] or version["number"] == bot["latest_version"] or is_the_reason)


def _table(shown: list[tuple[Any, Any]]) -> Table:
    table = Table("League", "Bot", "Version", "State", box=None, pad_edge=False)
    for heading in "Rating", "Rank", "Games":
        table.add_column(heading, justify="right")
    for bot, version in shown:
        cells = bot["league"], bot["name"], version["number"], _state(bot, version)
        table.add_row(*(Text(printable(str(cell))) for cell in (*cells, *_figures(version))))
    return table


def _state(bot: Any, version: Any) -> str:
    if version["benched"]:
        return "benched"
    if version["active"]:
        return "active"
    if bot["disqualified"]:
        return "disqualified"
    if version["late"]:
        return "practice"
    if bot["retired"] and version["state"] == "accepted":
        return "retired"
    return "held" if version["stage"] == "held" else str(version["state"])


def _figures(version: Any) -> tuple[str, str, str]:
    rating = version["rating"]
    if rating is None:
        return "-", "-", "-"
    best, worst = rating["best_rank"], rating["worst_rank"]
    value = f"{rating['rating']:.0f} ± {(rating['high'] - rating['low']) / 2:.0f}"
    return (
        f"{value} (provisional)" if rating["provisional"] else value,
        "-" if best is None else str(best) if best == worst else f"{best}-{worst}",
        f"{rating['games']:,}",
    )
