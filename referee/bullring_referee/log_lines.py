"""The servers' log lines, for people or for programs. BULLRING_LOG_FORMAT says which."""

import json
import logging
import os
from datetime import UTC, datetime

FORMATS = ("text", "json")
LEVELS = ("debug", "info", "warning", "error")
_FIELDS = ("match", "job", "worker")
"""What a line is about, given as its `extra`."""


def formatter() -> logging.Formatter:
    if os.environ.get("BULLRING_LOG_FORMAT", "").strip().lower() == "json":
        return _Json()
    return _Text("%(asctime)s %(levelname)s %(name)s: %(message)s")


def _about(record: logging.LogRecord) -> dict[str, object]:
    return {name: value for name in _FIELDS if (value := getattr(record, name, None)) is not None}


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        about = "".join(f" {name}={value}" for name, value in _about(record).items())
        line = super().formatMessage(record) + about
        return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_about(record),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)
