"""Whatever a site or a bot said is printed through here, so that it cannot steer the terminal."""

import json
import sys

from bullring_referee.text import printable


def say(text: str) -> None:
    print(printable(text), flush=True)


def remark(text: str) -> None:
    """Apart from the result, which a script may be reading."""
    print(printable(text), file=sys.stderr, flush=True)


def say_json(document: object) -> None:
    print(json.dumps(document, indent=2))
