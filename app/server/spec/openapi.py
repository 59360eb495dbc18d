"""The OpenAPI document."""

from functools import cache
from http import HTTPStatus
from itertools import groupby

from fastapi import FastAPI

from app.games.examples import examples
from app.http.routing import header_ref, schema_ref
from app.server.features import ROUTERS
from app.server.spec.schemas import Json, schemas_for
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

Answers may gain fields, and streams may gain types of event: ignore those you do not know. The
socket at `/v1/ws` is described in [asyncapi.json](asyncapi.json).
"""
_TAGS = {
    "players": "Guests, accounts and ratings.",
    "catalogue": "Rulesets and house bots.",
    "lobby": "Creating and finding games.",
    "play": "Reading a game and moving in it.",
    "table": "Seats, chat and rematches.",
    "operations": "For load balancers and monitoring.",
}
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


@cache
def openapi_document() -> Json:
    api = FastAPI(title="Boardroom", version=VERSION, description=_DESCRIPTION)
    for router in ROUTERS:
        api.include_router(router)
    document = api.openapi()
    used: Json = {}
    for methods in document["paths"].values():
        for operation in methods.values():
            _complete(operation, used)
    return document | {
        "servers": [{"url": "/"}],
        "tags": [{"name": name, "description": text} for name, text in _TAGS.items()],
        "components": {
            "schemas": schemas_for(document["paths"]),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "headers": {
                name: {"description": text, "schema": {"type": kind}}
                for name, (kind, text) in _HEADERS.items()
            },
            "examples": dict(sorted(used.items())),
        },
    }


def _complete(operation: Json, used: Json) -> None:
    """Add an operation's errors and examples, in place of FastAPI's own 422."""
    responses, codes = operation["responses"], set(operation.pop("x-problems", ()))
    responses.pop("422", None)
    operation["summary"] = operation["summary"].capitalize()
    operation.setdefault("security", [])
    for parameter in operation.get("parameters", ()):
        parameter["schema"] = _as_parameter(parameter["schema"])
        if parameter["in"] != "path" and parameter["name"] != "invite":
            codes.add("invalid_request")
    for message in (operation.get("requestBody", {}), *responses.values()):
        if media := message.get("content", {}).get("application/json"):
            name = media["schema"]["$ref"].rpartition("/")[2]
            media["examples"] = {name: _example(name, examples()[name], used)}
    if "ETag" in responses.get("200", {}).get("headers", ()):
        operation["parameters"].append(_IF_NONE_MATCH)
        responses["304"] = {"description": "Unchanged.", "headers": {"ETag": header_ref("ETag")}}
    for status, group in groupby((c for c in PROBLEMS if c in codes), lambda c: PROBLEMS[c][0]):
        responses[str(status)] = _problems(status, list(group), used)


def _as_parameter(schema: Json) -> Json:
    """A parameter is there or left out. It is never null."""
    (kind,) = [each for each in schema.get("anyOf", [{}]) if each.get("type") != "null"]
    rest = {key: schema[key] for key in schema if key not in ("anyOf", "title", "description")}
    return {**kind, **rest}


def _problems(status: int, codes: list[str], used: Json) -> Json:
    wait = 1 if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE) else None
    problems = {code: Refusal(code, PROBLEMS[code][1], retry_after=wait).problem for code in codes}
    media = {
        "schema": {"allOf": [schema_ref("Problem"), {"properties": {"code": {"enum": codes}}}]},
        "examples": {
            code: _example(code, dump(problem), used) for code, problem in problems.items()
        },
    }
    return {
        "description": "\n".join(f"- `{code}`: {PROBLEMS[code][1]}" for code in codes),
        "content": {"application/problem+json": media},
        **({"headers": {"Retry-After": header_ref("Retry-After")}} if wait else {}),
    }


def _example(name: str, value: object, used: Json) -> Json:
    used[name] = {"value": value}
    return {"$ref": f"#/components/examples/{name}"}
