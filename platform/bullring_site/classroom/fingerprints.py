"""Source code reduced to hashes that survive renaming, reformatting and new comments.

This is winnowing (Schleimer, Wilkerson and Aiken, 2003): hash each run of RUN tokens, and keep the
least hash of each WINDOW. Any shared passage of RUN + WINDOW - 1 tokens leaves a shared hash.
"""

import keyword
import re
import zlib
from collections.abc import Iterator

RUN = 12
WINDOW = 4
SUFFIXES = (
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".java", ".kt", ".cs", ".go", ".rs"),
    *(".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"),
)

_KEYWORDS = {
    *keyword.kwlist,
    *("const", "let", "var", "function", "new", "switch", "case", "do", "catch", "throw"),
    *("struct", "static", "void", "auto", "public", "private", "fn", "func"),
    *("min", "max", "sum", "len", "range", "sorted", "abs", "enumerate", "zip"),
}
# An opening with no end takes the rest, so that no input makes the search quadratic.
_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_REST = rf"(?P<string>{_STRING})|(?P<number>\d[\w.]*)|(?P<name>\w+)|\S"
_PYTHON = re.compile(
    rf"(?P<skip>#[^\n]*|\"{{3}}.*?(?:\"{{3}}|\Z)|'{{3}}.*?(?:'{{3}}|\Z)"
    rf"|^(?:import|from)\b[^\n]*)|{_REST}",
    re.DOTALL | re.MULTILINE,
)
_BRACED = re.compile(
    rf"(?P<skip>//[^\n]*|/\*.*?(?:\*/|\Z)|^(?:#include|import|using)\b[^\n]*|[;{{}}])|{_REST}",
    re.DOTALL | re.MULTILINE,
)


def runs(path: str, content: bytes) -> list[int]:
    """A hash for every run of tokens, in order."""
    tokens = list(_tokens(path, content.decode(errors="replace")))
    starts = range(len(tokens) - RUN + 1)
    return [zlib.crc32(" ".join(tokens[at : at + RUN]).encode()) for at in starts]


def winnow(hashes: list[int]) -> set[int]:
    starts = range(max(len(hashes) - WINDOW + 1, bool(hashes)))
    return {min(hashes[at : at + WINDOW]) for at in starts}


def _tokens(path: str, text: str) -> Iterator[str]:
    for found in (_PYTHON if path.endswith(".py") else _BRACED).finditer(text):
        if found.lastgroup is None or found[0] in _KEYWORDS:
            yield found[0]
        elif found.lastgroup != "skip":
            yield found.lastgroup
