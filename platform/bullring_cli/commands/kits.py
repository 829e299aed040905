"""Commands for starter kits and runtimes."""

import typer

app = typer.Typer()
