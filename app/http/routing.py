"""Describing a route once, for both the router and the OpenAPI file."""

from collections.abc import Iterable
from typing import Any, Literal

from boardroom.wire.problems import PROBLEMS

Token = Literal["required", "optional", "none"]

_SECURITY: dict[Token, list[dict[str, list[str]]]] = {
    "required": [{"token": []}],
    "optional": [{"token": []}, {}],
    "none": [],
}


def schema_ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


def operation(
    operation_id: str,
    answer: type | str | None,
    *,
    status: int = 200,
    body: type | None = None,
    token: Token = "required",
    problems: Iterable[str] = (),
    headers: Iterable[str] = (),
) -> dict[str, Any]:
    """The arguments for a route's decorator. `problems` are its own, beyond the usual ones."""
    codes = {"rate_limited", "internal_error", "unavailable", *problems}
    extra: dict[str, Any] = {"security": _SECURITY[token]}
    if token != "none":
        codes.add("unauthenticated")
    if body:
        codes |= {"too_slow", "too_large", "invalid_request"}
        extra["requestBody"] = {"required": True, "content": _json(body.__name__)}
    success: dict[str, Any] = {"description": "Done."}
    if answer:
        success["content"] = _json(answer if isinstance(answer, str) else answer.__name__)
    if headers:
        success["headers"] = {name: header_ref(name) for name in headers}
    return {
        "operation_id": operation_id,
        "status_code": status,
        "responses": {status: success},
        "openapi_extra": extra | {"x-problems": [code for code in PROBLEMS if code in codes]},
    }


def header_ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/headers/{name}"}


def _json(schema: str) -> dict[str, Any]:
    return {"application/json": {"schema": schema_ref(schema)}}
