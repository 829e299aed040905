"""Commands for starter kits and runtimes."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


class Language(StrEnum):
    PYTHON = "python"
    JAVASCRIPT = "javascript"
    CPP = "cpp"
    JAVA = "java"


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to create.")],
    lang: Annotated[
        Language, typer.Option(case_sensitive=False, help="The bot's language.")
    ] = Language.PYTHON,
) -> None:
    """Create a starter bot. No file is ever overwritten."""
    from bullring_cli import starters

    starters.create(folder, lang.value)
