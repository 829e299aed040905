"""A seat's private output: its log and its notes, both capped."""

import json
import re
import threading
from collections.abc import Sequence
from itertools import chain, groupby

from bullring_referee.text import printable

LOG_BYTES = 64 * 1024
NOTES_BYTES = 256 * 1024
NOTE_LENGTH = 200
REFEREE = "[referee] "
_REPEATS = 10
_HALF = LOG_BYTES // 2


class SeatLog:
    """Keeps the start and the end, since that is where start-up and the last traceback are."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._head, self._tail = bytearray(), bytearray()
        self._size = 0

    def write(self, data: bytes) -> None:
        with self._lock:
            self._size += len(data)
            room = _HALF - len(self._head)
            self._head += data[:room]
            self._tail += data[room:][-_HALF:]
            del self._tail[:-_HALF]

    def text(self, remarks: Sequence[str] = ()) -> str:
        """What the bot wrote, and below it the referee's remarks."""
        with self._lock:
            dropped = self._size - len(self._head) - len(self._tail)
            gap = f"\n[{dropped:,} bytes left out: a log keeps {LOG_BYTES // 1024} KB]\n"
            whole = self._head + (gap.encode() if dropped else b"") + self._tail
        output = _without_repeats(whole.decode(errors="replace"))
        if remarks and output and not output.endswith("\n"):
            output += "\n"
        return printable(output + "".join(f"{REFEREE}{remark}\n" for remark in remarks))


def _without_repeats(output: str) -> str:
    """One `print` in `choose_card` runs thousands of times."""
    kept = []
    for line, run in groupby(output.splitlines(keepends=True)):
        count = len(list(run))
        kept.append(line * count if count <= _REPEATS else f"{line}[{count - 1:,} more times]\n")
    return "".join(kept)


def telling_line(log: str) -> str:
    """What best explains a failure: a compiler's first error, the last exception, or the end."""
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    compiler = (line for line in lines if re.search(r":\d+: (fatal )?error: ", line))
    raised = (line for line in lines[:-20:-1] if re.search(r"\w(Error|Exception)(:|$)", line))
    return next(chain(compiler, raised, reversed(lines)), "")


class Notes:
    """Over the cap, the last tables' notes go, so that the games that keep notes keep them all."""

    def __init__(self) -> None:
        self._lines: dict[int, list[bytes]] = {}
        self._size = 0
        self.first_dropped: int | None = None
        """The table from which notes are missing."""

    def add(self, table: int, round: int, turn: int, at_row_choice: bool, text: str) -> None:
        if self.first_dropped is not None and table >= self.first_dropped:
            return
        place = {"table": table, "round": round, "turn": turn, "at_row_choice": at_row_choice}
        note = {**place, "text": printable(text[:NOTE_LENGTH])}
        line = (json.dumps(note, ensure_ascii=False, separators=(",", ":")) + "\n").encode()
        # JSON leaves these two as they are, but `splitlines` would cut a note at them.
        line = line.replace("\u2028".encode(), b" ").replace("\u2029".encode(), b" ")
        self._lines.setdefault(table, []).append(line)
        self._size += len(line)
        while self._size > NOTES_BYTES:
            self.first_dropped = max(self._lines)
            if len(self._lines) == 1:
                self._size -= len(self._lines[self.first_dropped].pop())
            else:
                self._size -= sum(map(len, self._lines.pop(self.first_dropped)))

    def text(self) -> str:
        """JSON Lines, by table."""
        return b"".join(b"".join(lines) for _, lines in sorted(self._lines.items())).decode()
