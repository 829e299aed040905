"""A seat's private output: its log and its notes, both capped."""

import json
import threading
from collections.abc import Sequence

from bullring_referee.text import printable

LOG_BYTES = 64 * 1024
NOTES_BYTES = 256 * 1024
NOTE_LENGTH = 200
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
        output = whole.decode(errors="replace")
        if remarks and output and not output.endswith("\n"):
            output += "\n"
        return printable(output + "".join(f"[referee] {remark}\n" for remark in remarks))


class Notes:
    """JSON Lines, in the order in which they were made, until the cap is reached."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._size = 0
        self.dropped = 0

    def add(self, table: int, round: int, turn: int, at_row_choice: bool, text: str) -> None:
        if self._size >= NOTES_BYTES:
            self.dropped += 1
            return
        place = {"table": table, "round": round, "turn": turn, "at_row_choice": at_row_choice}
        line = json.dumps({**place, "text": printable(text[:NOTE_LENGTH])}) + "\n"
        self._lines.append(line)
        self._size += len(line)

    def text(self) -> str:
        return "".join(self._lines)
