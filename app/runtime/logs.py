"""Logs as JSON lines, with a request id and never a token, an invite or a hand."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import PurePath

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonFormatter(logging.Formatter):
    """`extra={"facts": {...}}` adds fields. Control characters come out escaped."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage().partition("\n")[0],
            "request_id": request_id.get(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line["error"] = _without_values(record.exc_info[1])
        return json.dumps({key: value for key, value in line.items() if value is not None})


def _without_values(error: BaseException) -> dict[str, object]:
    """An exception's type and stack. Its message could quote a hand, a row or a token."""
    stack = [
        f"{'/'.join(PurePath(frame.filename).parts[-3:])}:{frame.lineno} {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    cause = {"cause": _without_values(error.__cause__)} if error.__cause__ else {}
    return {"type": type(error).__name__, "stack": stack, **cause}


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    # Libraries stay at WARNING: below it, they log query strings, frames and SQL parameters.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("app").setLevel(level.upper())
    # The pool reports each connection that an outage takes; the store reports the outage once.
    logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)
    logging.captureWarnings(True)
