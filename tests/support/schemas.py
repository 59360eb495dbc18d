"""Checking what the server really sends against the files in `openapi/`."""

import json
import re
from copy import deepcopy
from functools import cache

import jsonschema_rs

from tests.support.servers import ROOT

OPENAPI = json.loads((ROOT / "openapi/openapi.json").read_text())
ASYNCAPI = json.loads((ROOT / "openapi/asyncapi.json").read_text())
OPERATIONS = {
    operation["operationId"]: (method.upper(), path, operation)
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
}

_PATHS = {path: re.compile(re.sub(r"\{\w+\}", "[^/]+", path)) for path in OPENAPI["paths"]}


def validator(document, schema):
    components = {"schemas": document["components"]["schemas"]}
    return jsonschema_rs.Draft202012Validator(
        {**schema, "components": components}, validate_formats=True
    )


def with_exact_codes(document):
    """A copy in which each problem's schema allows only the codes that its route lists."""
    document = deepcopy(document)
    for methods in document["paths"].values():
        for operation in methods.values():
            for response in operation["responses"].values():
                if media := response.get("content", {}).get("application/problem+json"):
                    listed = {"properties": {"code": {"enum": response["x-codes"]}}}
                    media["schema"] = {"allOf": [media["schema"], listed]}
    return document


STRICT_OPENAPI = with_exact_codes(OPENAPI)


@cache
def _reply_validator(path, method, status, media_type):
    responses = STRICT_OPENAPI["paths"][path][method]["responses"]
    assert status in responses, f"{method} {path} does not document {status}"
    return validator(OPENAPI, responses[status]["content"][media_type]["schema"])


@cache
def _frame_validator(name):
    return validator(ASYNCAPI, ASYNCAPI["components"]["messages"][name]["payload"])


def check_reply(reply):
    method, media_type = reply.request.method.lower(), reply.headers.get("content-type", "")
    for path, pattern in _PATHS.items():
        documented = pattern.fullmatch(reply.url.path) and method in OPENAPI["paths"][path]
        if documented and media_type.endswith("json") and reply.content:
            status = str(reply.status_code)
            _reply_validator(path, method, status, media_type).validate(reply.json())


def check_frame(frame):
    _frame_validator(frame["type"]).validate(frame)
