import pytest

from bullring_referee.match.logs import SeatLog, telling_line


def test_a_line_that_repeats_is_counted():
    log = SeatLog()
    log.write(b"a\na\n" + b"thinking\n" * 2000 + b"done")
    assert log.text() == "a\na\nthinking\n[1,999 more times]\ndone"


@pytest.mark.parametrize(
    ("log", "line"),
    [
        ("MyBot.java:7: error: no hand\n  ^\n1 error\n", "MyBot.java:7: error: no hand"),
        ("TypeError: no\n    at bot.js:3\n\nNode.js v20\n", "TypeError: no"),
        ("loading\nsh: ./bot: not found\n", "sh: ./bot: not found"),
        ("", ""),
    ],
)
def test_the_line_that_explains_a_failure(log, line):
    assert telling_line(log) == line
