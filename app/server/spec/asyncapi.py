"""The AsyncAPI document, for the socket."""

import inspect
from functools import cache
from typing import Any, get_args

from app.server.spec.openapi import VERSION
from app.server.spec.operations import SECURITY_SCHEMES
from app.server.spec.schemas import Json, schema_ref, schemas_for
from app.socket.examples import examples
from app.socket.handshake import NEWS, PATH
from boardroom.wire.messages import ClientMessage, ServerMessage
from boardroom.wire.problems import PROBLEMS
from engine import dump

_DESCRIPTION = """\
One socket carries all of a player's games. Each frame is one JSON object, of at most 64 KiB from
the client. Send the token in the `Authorization` header or, from a browser, in a first `auth`
message; never in the URL.

A game's messages arrive in order, and their events have no gap or repeat. A game that the player
joins later starts arriving by itself, from its first event. After a reconnect, send `watch` for
each game that you last saw unfinished.

Later releases may add fields, and types of message and event. Ignore those that you do not know,
but count an unknown event's `seq` as seen.

| close code | meaning |
|---|---|
| 1008 | no valid token, or it has ended; an `error` comes first |
| 1009 | a frame was too large |
| 1011 | the client did not answer a ping, or the server failed |
| 1012 | the server is restarting: reconnect |
| 1013 | the server is busy, its database is away, or a limit was reached: reconnect after a pause |

An `error` carries the same problem documents as HTTP:

"""

_NEWS = {
    "type": "string",
    "enum": list(NEWS),
    "description": "With `turns`, a seated player gets a `game` message only at the start of the"
    " socket or of a `watch`; when they must move; when they gain or lose a seat, are resigned or"
    " are moved for by the clock; and when the game's `status` changes. Each has every event since"
    " the last. An `ack` does not wait for one.",
}
_ACCEPTING = {
    "type": "boolean",
    "default": False,
    "description": "List this player, if of kind `bot`, at `GET /v1/bots/online` meanwhile.",
}
_TERMS = {
    "type": "string",
    "description": "With `accepting`: the invitations that the bot takes, for that list to show."
    " It is a JSON object with any of the fields of `Terms` in `openapi.json`.",
}
_QUERY = {"news": _NEWS, "accepting": _ACCEPTING, "terms": _TERMS}


@cache
def asyncapi_document() -> Json:
    messages = _messages(ClientMessage) | _messages(ServerMessage)
    codes = "\n".join(f"- `{code}`: {meaning}" for code, (_, meaning) in PROBLEMS.items())
    channel = {
        "address": PATH,
        "bindings": {"ws": {"query": {"type": "object", "properties": _QUERY}}},
        "messages": {name: {"$ref": f"#/components/messages/{name}"} for name in messages},
    }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Boardroom", "version": VERSION, "description": _DESCRIPTION + codes},
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "localhost:8000", "protocol": "ws"}},
        "channels": {"socket": channel},
        "operations": {
            "receiveFromClient": _operation("receive", ClientMessage),
            "sendToClient": _operation("send", ServerMessage),
        },
        "components": {
            "messages": messages,
            "schemas": _without_discriminators(schemas_for(messages)),
            "securitySchemes": {"token": SECURITY_SCHEMES["token"]},
        },
    }


def _messages(union: Any) -> Json:
    return {
        _tag(kind): {
            "name": _tag(kind),
            "summary": inspect.getdoc(kind),
            "payload": schema_ref(kind.__name__),
            "examples": [{"payload": dump(examples()[kind])}],
        }
        for kind in get_args(union)
    }


def _operation(action: str, union: Any) -> Json:
    messages = [{"$ref": f"#/channels/socket/messages/{_tag(kind)}"} for kind in get_args(union)]
    return {
        "action": action,
        "channel": {"$ref": "#/channels/socket"},
        "security": [{"$ref": "#/components/securitySchemes/token"}],
        "messages": messages,
    }


def _tag(kind: Any) -> str:
    return str(kind.__dataclass_fields__["type"].default)


def _without_discriminators(value: Any) -> Any:
    """AsyncAPI has that keyword for inheritance only. Each member's constant `type` suffices."""
    if isinstance(value, list):
        return list(map(_without_discriminators, value))
    if not isinstance(value, dict):
        return value
    return {
        key: _without_discriminators(item) for key, item in value.items() if key != "discriminator"
    }
