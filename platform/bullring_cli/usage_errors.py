"""Puts in plain words what the parser says of a flag that wants a number."""

from typing import Any

import typer
from typer.core import TyperGroup

# By the name that pydantic, which Typer parses with, has for the mistake.
_WANTED = {"int_parsing": "a whole number", "float_parsing": "a number"}


class PlainlyWordedGroup(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.BadParameter as error:
            for mistake in getattr(error.__cause__, "errors", list)():
                if wanted := _WANTED.get(mistake["type"]):
                    error.message = f"{mistake['input']!r} is not {wanted}."
            raise
