"""Reads from a Java file the names that its file name and `run` have to match."""

import re
from typing import NamedTuple

_MOST_BYTES = 2**19
_NAME = r"[\w$]{1,50}+(?![\w$])"
_TOKEN = re.compile(
    r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
    r'|""".*?(?:"""|\Z)'
    r"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
    r"|(?P<brace>[{}])|\b(?P<public>public)\b|\b(?P<main>void)\s++main\s*+\("
    r"|\bpackage\s++(?P<package>[\w.]{1,200}+)"
    rf"|(?<![\w.])(?:class|enum|interface|record)\s++(?P<type>{_NAME})",
    re.DOTALL,
)


class JavaNames(NamedTuple):
    file_stem: str
    """This is the name of the public class, or else of the one that has `main`."""
    main_class: str
    """This has its package in front. It is empty if the file has no `main`."""


def java_names(source: bytes) -> JavaNames:
    package = outer_class = public_class = main_class = ""
    depth = 0
    is_public = False
    for token in _TOKEN.finditer(source[:_MOST_BYTES].decode(errors="replace")):
        if token["brace"]:
            depth += 1 if token["brace"] == "{" else -1
        elif token["main"]:
            main_class = main_class or outer_class
        elif depth == 0 and token["package"]:
            package = f"{token['package']}."
        elif depth == 0 and token["public"]:
            is_public = True
        elif depth == 0 and token["type"]:
            outer_class = token["type"]
            if is_public:
                public_class = public_class or outer_class
    return JavaNames(public_class or main_class, main_class and package + main_class)
