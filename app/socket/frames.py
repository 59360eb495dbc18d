"""Reading a client's messages, and writing the short replies to them."""

import logging

from starlette.types import Message

from app.http.error_handlers import internal_error
from app.runtime import metrics
from boardroom.wire.messages import ClientMessage, ErrorMessage, is_request_id
from boardroom.wire.problems import Refusal
from engine import Malformed, to_json
from engine.internal import Reader, Tagged, read_json

log = logging.getLogger(__name__)

_read_message: Reader[ClientMessage] = Reader(Tagged[ClientMessage])


def read_message(frame: Message) -> tuple[str | int | None, ClientMessage | Refusal]:
    """A frame's message, or why it is none; and its `id`, if that much could be read."""
    request_id = None
    try:
        value = read_json(frame.get("text") or frame.get("bytes") or "")
        if not isinstance(value, dict):
            raise Malformed("a message must be a JSON object")
        request_id = value.get("id") if is_request_id(value.get("id")) else None
        return request_id, _read_message(value)
    except Malformed as error:
        return request_id, Refusal.of(error)


def error_message(request_id: str | int | None, error: BaseException) -> bytes:
    if not isinstance(error, Refusal):
        log.error("a socket message failed", exc_info=error)
        error = internal_error()
    metrics.refusals.labels(error.code).inc()
    return to_json(ErrorMessage(request_id, error.problem))
