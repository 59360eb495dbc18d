"""The OpenAPI document."""

import re
from functools import cache
from http import HTTPStatus
from itertools import chain, count, groupby

from fastapi import FastAPI

from app.http.routing import Answer, Operation
from app.server.replica import ROUTES
from app.server.spec.operations import (
    OPERATIONS,
    SECURITY_SCHEMES,
    body_of,
    problems_of,
    security_of,
)
from app.server.spec.schemas import Json, schema_ref, schemas_for
from app.server.spec.webhooks import SIGNATURE_HEADERS, WEBHOOKS, Webhook
from app.socket.handshake import PATH
from boardroom.wire.problems import PROBLEMS, Refusal
from engine import dump

VERSION = "1"

_DESCRIPTION = """\
A server for the tile-and-stock game known as Mergers, Too Big To Fail or Acquire.

To play: get a token from `POST /v1/players`, give it under **Authorize**, and create a game with
`POST /v1/games`. Whenever the Game has `legal_moves`, send one of them to its `moves`. A client
needs no rules of its own.

Every error is a problem document with a stable `code`. Each route lists its own; a request that
reaches no route gets `bad_request`, `not_found` or `method_not_allowed`.

Answers may gain fields and error codes, and streams may gain types of event. Ignore those that you
do not know, but count an unknown event's `seq` as seen.

The socket at `/v1/ws` is described in [asyncapi.json](asyncapi.json). Its frames are also among the
schemas here, as `ClientMessage` and `ServerMessage`.
"""
_HEADERS = {
    "ETag": ("string", "Covers the caller's whole body. Send it back as `If-None-Match`."),
    "Location": ("string", "The path of what was created."),
    "Retry-After": ("integer", "Seconds to wait before trying again."),
}
_IF_NONE_MATCH = {
    "name": "If-None-Match",
    "in": "header",
    "required": False,
    "schema": {"type": "string"},
    "description": "An `ETag` from an earlier answer.",
}
_FILE = {"type": "string", "format": "binary"}
_SOCKET = {
    "path": PATH,
    "receives": schema_ref("ClientMessage"),
    "sends": schema_ref("ServerMessage"),
}


@cache
def openapi_document(webhooks: tuple[Webhook, ...] = WEBHOOKS) -> Json:
    api = FastAPI(title="Boardroom", version=VERSION, description=_DESCRIPTION)
    for routes in ROUTES:
        api.include_router(routes.router)
    document = api.openapi()
    del document["components"]  # FastAPI's own errors, which no route gives.
    used: Json = {}
    for operation in OPERATIONS:
        _complete(
            document["paths"][operation.route.path][operation.method.lower()], operation, used
        )
    if webhooks:
        document["webhooks"] = {each.name: {"post": _delivery(each, used)} for each in webhooks}
    document["x-socket"] = _SOCKET
    schemes = {name for each in OPERATIONS for way in security_of(each) for name in way}
    return document | {
        "servers": [{"url": "."}],
        "tags": [{"name": each.tag, "description": each.description} for each in ROUTES],
        "components": {
            "schemas": schemas_for(document, *(each.body for each in webhooks)),
            "securitySchemes": {name: SECURITY_SCHEMES[name] for name in sorted(schemes)},
            "headers": {
                name: {"description": text, "schema": {"type": kind}}
                for name, (kind, text) in _HEADERS.items()
            },
            "examples": dict(sorted(used.items())),
        },
    }


def _complete(entry: Json, operation: Operation, used: Json) -> None:
    """FastAPI has described the parameters. Add the body, the answer, the errors and examples."""
    answer, codes = operation.answer, problems_of(operation)
    entry["summary"] = entry["summary"].capitalize()
    del entry["responses"]
    for parameter in entry.get("parameters", ()):
        parameter["schema"] = _as_parameter(parameter["schema"])
    if body := body_of(operation):
        content = _json(body.shape, operation.example, used)
        entry["requestBody"] = {"content": content, "required": body.required}
    entry["responses"] = responses = {str(answer.status): _success(answer, used)}
    entry["security"] = security_of(operation)
    if "ETag" in answer.headers:
        entry.setdefault("parameters", []).append(_IF_NONE_MATCH)
        responses["304"] = {"description": "Unchanged.", "headers": {"ETag": _header_ref("ETag")}}
    for status, group in groupby((c for c in PROBLEMS if c in codes), lambda c: PROBLEMS[c][0]):
        responses[str(status)] = _problems(status, list(group), used)


def _success(answer: Answer, used: Json) -> Json:
    success: Json = {"description": answer.description}
    if answer.shape is str:
        success["content"] = {"text/plain": {"schema": {"type": "string"}}}
    elif answer.shape is bytes:
        success["content"] = {key: {"schema": _FILE} for key in answer.media_types}
    elif answer.shape:
        success["content"] = _json(answer.shape, answer.example and answer.example(), used)
    if answer.headers:
        success["headers"] = {name: _header_ref(name) for name in answer.headers}
    return success


def _delivery(webhook: Webhook, used: Json) -> Json:
    text = {"type": "string"}
    return {
        "operationId": "on" + "".join(word.title() for word in re.split("[._]", webhook.name)),
        "summary": webhook.name,
        "description": webhook.description,
        "security": [],  # The signature proves who sent it.
        "parameters": [
            {"name": name, "in": "header", "required": True, "schema": text, "description": meaning}
            for name, meaning in SIGNATURE_HEADERS.items()
        ],
        "requestBody": {"content": _json(webhook.body, webhook.example(), used), "required": True},
        "responses": {
            "2XX": {"description": "Delivered."},
            "4XX": {"description": "Not delivered. As after any other failure, it is tried again."},
        },
    }


def _json(shape: type, example: object, used: Json) -> Json:
    name = shape.__name__
    assert example is not None, f"a route that takes or gives {name} must declare an example"
    examples = {name: _example(name, dump(example), used)}
    return {"application/json": {"schema": schema_ref(name), "examples": examples}}


def _header_ref(name: str) -> Json:
    return {"$ref": f"#/components/headers/{name}"}


def _as_parameter(schema: Json) -> Json:
    """A parameter is there or left out. It is never null."""
    (kind,) = [each for each in schema.get("anyOf", [{}]) if each.get("type") != "null"]
    rest = {key: schema[key] for key in schema if key not in ("anyOf", "title", "description")}
    return {**kind, **rest}


def _problems(status: int, codes: list[str], used: Json) -> Json:
    wait = 1 if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE) else None
    problems = {code: Refusal(code, PROBLEMS[code][1], retry_after=wait).problem for code in codes}
    media = {
        "schema": schema_ref("Problem"),
        "examples": {
            code: _example(code, dump(problem), used) for code, problem in problems.items()
        },
    }
    return {
        "description": "\n".join(f"- `{code}`: {PROBLEMS[code][1]}" for code in codes),
        # An `enum` in the schema would make generators write a type for each route and status.
        "x-codes": codes,
        "content": {"application/problem+json": media},
        **({"headers": {"Retry-After": _header_ref("Retry-After")}} if wait else {}),
    }


def _example(name: str, value: object, used: Json) -> Json:
    """Equal examples are written once. Others of the same name are numbered."""
    example = {"value": value}
    names = chain([name], (f"{name}{number}" for number in count(2)))
    free = next(each for each in names if used.setdefault(each, example) == example)
    return {"$ref": f"#/components/examples/{free}"}
