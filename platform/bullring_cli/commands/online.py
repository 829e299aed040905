"""Commands that talk to a site."""

import typer

app = typer.Typer()
