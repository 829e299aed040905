"""CSV files that a double click opens rightly, and in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from django.http import HttpResponse
from django.utils.formats import get_format
from django.utils.http import content_disposition_header

CSV = "text/csv; charset=utf-8"

Cell = str | int | float | None

_CONTROLS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")
# After a separator too: a spreadsheet that expects the other one splits the cell there.
_FORMULA = re.compile(r"""(^|[,;])(?=[\s"]*[-=+@－＝＋＠])""")
_SAFE_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+"
_CONVERTED = re.compile(rf"true|false|(?=.*\d)(?:[\d\W]|e|[ap]m|{_MONTH})+", re.IGNORECASE)
_LONGEST_CONVERTED = 40


def csv_response(
    file_name: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=file_name)
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return HttpResponse(csv_bytes(header, rows), content_type=CSV, headers=headers)


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """Strings stay text, numbers stay numbers, and None is an empty cell.

    Where the reader's language has a decimal comma, spreadsheets expect semicolons between cells.
    """
    point = str(get_format("DECIMAL_SEPARATOR"))
    file = io.StringIO()
    writer = csv.writer(file, delimiter=";" if point == "," else ",", quoting=csv.QUOTE_ALL)
    writer.writerows([_written(cell, point) for cell in row] for row in (header, *rows))
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _written(cell: Cell, point: str) -> str:
    if cell is None:
        return ""
    if isinstance(cell, int | float):
        return str(cell).replace(".", point)
    text = _FORMULA.sub(r"\1'", _CONTROLS.sub(" ", str(cell)))
    # The tab is unseen in a cell, and whatever imports the file trims it.
    return f"\t{text}" if _would_be_converted(text) else text


def _would_be_converted(text: str) -> bool:
    """Like 007 to 7, 1e5 to 100000, or 3-4 and mar1 to dates."""
    if _SAFE_NUMBER.fullmatch(text):
        return False
    return text.isdecimal() or bool(len(text) <= _LONGEST_CONVERTED and _CONVERTED.fullmatch(text))
