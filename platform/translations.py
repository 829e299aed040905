"""Bring the site's catalogues into step with its marked strings, and compile them.

    .venv/bin/python platform/translations.py

New strings are added empty. Translate them in locale/*/LC_MESSAGES/django.po and run it again; it
exits with 1 while any is missing or has the wrong placeholders. It needs Babel, but no gettext.
"""

import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

SITE = Path(__file__).parent / "bullring_site"
CATALOGUES = sorted(SITE.glob("locale/*/LC_MESSAGES/django.po"))

_KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_noop": None,
    **{f"{n}_lazy": DEFAULT_KEYWORDS[n] for n in ("gettext", "ngettext", "pgettext", "npgettext")},
}
_PLACEHOLDER = re.compile(r"%\(\w+\)[\d.]*[a-z]|%%|%[sd]|\{\w*\}|</?[a-z][^>]*>")


def marked_strings() -> Catalog:
    found = Catalog()
    for path in sorted(SITE.rglob("*")):
        if path.suffix in (".py", ".html", ".txt"):
            source = io.BytesIO(_as_python(path).encode())
            for _, text, comments, context in extract("python", source, _KEYWORDS, ["Translators"]):
                place = path.relative_to(SITE).as_posix(), None
                found.add(text, locations=[place], auto_comments=comments, context=context)
    return found


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    file = io.BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def problems(catalogue: Catalog, marked: Catalog) -> Iterator[str]:
    for wanted in marked:
        if not wanted.id:
            continue
        found = catalogue.get(wanted.id, wanted.context)
        forms = _forms(found.string) if found and found.id == wanted.id and not found.fuzzy else []
        if len(list(filter(None, forms))) != (catalogue.num_plurals if wanted.pluralizable else 1):
            yield f"Not translated: {_describe(wanted)}"
        elif any(_placeholders(form) != _placeholders(_forms(wanted.id)[-1]) for form in forms):
            yield f"The placeholders or tags differ: {_describe(wanted)}"


def update(path: Path, marked: Catalog) -> Catalog:
    catalogue = read(path)
    catalogue.update(marked, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    catalogue = read(path)
    path.with_suffix(".mo").write_bytes(compiled(catalogue))
    return catalogue


def main() -> int:
    marked = marked_strings()
    found = [
        f"{path.parents[1].name}: {problem}"
        for path in CATALOGUES
        for problem in problems(update(path, marked), marked)
    ]
    print(*found or [f"All {len(marked)} strings are translated and compiled."], sep="\n")
    return 1 if found else 0


def _as_python(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return text
    # Django leaves a template's indentation in place, which Python's tokenizer would refuse.
    return re.sub(r"(?m)^[ \t]+", "", templatize(text, origin=str(path)))


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text] if isinstance(text, str) else list(text or ())


def _placeholders(text: str) -> Counter[str]:
    return Counter(_PLACEHOLDER.findall(text))


def _describe(message: Message) -> str:
    return f"{_forms(message.id)[0]!r} in {message.locations[0][0]}"


if __name__ == "__main__":
    sys.exit(main())
