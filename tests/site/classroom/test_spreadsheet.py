import csv
import io

import pytest
from django.utils import translation

from bullring_site.classroom.spreadsheet import csv_bytes, csv_response


def cells(content, delimiter=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('Студент Ґ, "перший"', 'Студент Ґ, "перший"'),
        ("student-1", "student-1"),
        ("20240017", "20240017"),
        ("=1+A1", "'=1+A1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t+A1", "' +A1"),
        ("a\r\n=A1", "a  =A1"),
        ("a;=A1", "a;'=A1"),
        ("007", "\t007"),
        ("1234567890123456789", "\t1234567890123456789"),
        ("12e3", "\t12e3"),
        ("3-4", "\t3-4"),
        ("march1", "\tmarch1"),
        ("True", "\tTrue"),
    ],
)
def test_text_stays_text(text, written):
    assert cells(csv_bytes(["name"], [[text]])) == [["name"], [written]]


def test_numbers_are_written_as_the_readers_spreadsheet_expects():
    rows = [[-7.5, 3, None]]
    with translation.override("en"):
        assert cells(csv_bytes("abc", rows))[1] == ["-7.5", "3", ""]
    with translation.override("uk"):
        assert cells(csv_bytes("abc", rows), ";")[1] == ["-7,5", "3", ""]


def test_the_response_is_a_file_that_excel_reads_as_unicode():
    response = csv_response("club.csv", ["Ім'я"], [])
    assert response.content == b"\xef\xbb\xbf" + '"Ім\'я"\r\n'.encode()
    assert response["Content-Disposition"] == 'attachment; filename="club.csv"'
