"""Codes that are read aloud, or copied from a slip of paper."""

import secrets
import textwrap

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
"""Without the characters that look like others."""


def new_code(length: int) -> str:
    return "-".join(textwrap.wrap("".join(secrets.choice(_ALPHABET) for _ in range(length)), 4))


def as_issued(typed: str) -> str:
    """Whatever its case, spaces and dashes."""
    kept = "".join(each for each in typed.upper() if each.isascii() and each.isalnum())
    return "-".join(textwrap.wrap(kept[:32], 4))
