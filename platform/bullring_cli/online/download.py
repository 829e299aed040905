"""`download`."""

from pathlib import Path

from bullring_cli.errors import CommandError
from bullring_cli.files import replacing
from bullring_cli.online.bots import find_bot, version_path
from bullring_cli.online.credentials import logged_in
from bullring_cli.online.leagues import find_league
from bullring_cli.online.output import say


def download(
    name: str | None,
    league: str | None,
    version: int | None,
    match: int | None,
    output: Path | None,
) -> None:
    if match and version:
        raise CommandError("give --version or --match, not both.")
    site = logged_in()
    if match:
        slug = find_bot(site, name, league)["league"] if name else find_league(site, league)["slug"]
        content = site.file(f"/leagues/{slug}/matches/{match}/replay")
        usual = f"{slug}-{match}.replay"
    else:
        bot = find_bot(site, name, league)
        content = site.file(f"{version_path(bot, version)}/download")
        usual = f"{bot['name'].replace(':', '-')}-v{version or bot['latest_version']}.zip"
    target = output or _free(usual, content)
    with replacing(target) as file:
        file.write(content)
    say(str(target))


def _free(name: str, content: bytes) -> Path:
    """A name that the site had a say in stays in this folder, and replaces nothing else."""
    path = Path(Path(name).name)
    if path.exists() and not (path.is_file() and path.read_bytes() == content):
        raise CommandError(f"{path} exists, and is something else. Name a file with --output.")
    return path
