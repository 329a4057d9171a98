"""The server's log: one JSON object a line, on standard error. Users' texts never enter it."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonFormatter(logging.Formatter):
    """Writes a record as JSON, with any further fields from `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        """The record's line."""
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": _message(record),
            "pid": record.process,
        }
        if current := request_id.get():
            line["request_id"] = current
        if record.exc_info and (error := record.exc_info[1]):
            # Its type and location only: an exception's message might quote a user's text.
            line["exception"] = type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)
            locations = (f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
            line["stack"] = " > ".join(locations)
        return json.dumps(line | getattr(record, "fields", {}))


def _message(record: logging.LogRecord) -> str:
    if record.name.startswith(("samesense", "uvicorn")):
        return record.getMessage().strip()
    # Other libraries make no promise about what they quote.
    return f"{record.name} logged at {record.filename}:{record.lineno}"


def configure_logging(level: str) -> None:
    """Sends all logging to standard error as JSON. `level` applies to our own lines."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("samesense").setLevel(level.upper())
    logging.captureWarnings(True)
