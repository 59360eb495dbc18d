"""What the routes declare, collected for the specs."""

from collections.abc import Callable
from typing import Any

from app.http.body import BodyReader
from app.http.routing import Operation
from app.players import auth
from app.server.health import metrics_token_required
from app.server.replica import ROUTES

OPERATIONS = tuple(operation for routes in ROUTES for operation in routes.operations)

SECURITY_SCHEMES = {
    "token": {"type": "http", "scheme": "bearer", "description": "A player's token."},
    "key": {"type": "http", "scheme": "bearer", "description": "An operator's service key."},
    "metrics": {"type": "http", "scheme": "bearer", "description": "`BOARDROOM_METRICS_TOKEN`."},
}

# For each way of asking who calls, the schemes of which any one will do. `{}` is none at all.
_SECURITY: dict[Callable[..., Any] | None, list[dict[str, list[str]]]] = {
    auth.token_required: [{"token": []}],
    auth.full_token_required: [{"token": []}],
    auth.token_optional: [{"token": []}, {"key": []}, {}],
    auth.token_ignored: [],
    auth.staff_required: [{"key": []}, {"token": []}],
    auth.key_required: [{"key": []}],
    metrics_token_required: [{"metrics": []}],
}
_REFUSALS: dict[Callable[..., Any] | None, set[str]] = {
    auth.full_token_required: {"scope_too_narrow"},
    auth.staff_required: {"forbidden", "scope_too_narrow"},
    auth.key_required: {"forbidden", "scope_too_narrow"},
}


def body_of(operation: Operation) -> BodyReader[Any] | None:
    return next((call for call in _dependencies(operation) if isinstance(call, BodyReader)), None)


def security_of(operation: Operation) -> list[dict[str, list[str]]]:
    return [way for call in _dependencies(operation) for way in _SECURITY.get(call, ())]


def problems_of(operation: Operation) -> set[str]:
    """Its own codes, and those that follow from what it takes."""
    codes, takes = set(operation.problems), operation.route.dependant
    if (_SECURITY.keys() - {metrics_token_required}) & set(_dependencies(operation)):
        codes |= {"rate_limited", "internal_error", "unavailable"}
    if security_of(operation):
        codes.add("unauthenticated")
    if {"token": []} in security_of(operation) or auth.key_required in _dependencies(operation):
        codes.add("banned")
    for call in _dependencies(operation):
        codes |= _REFUSALS.get(call, set())
    if body_of(operation):
        codes |= {"too_slow", "too_large", "invalid_request"}
    # Any text will do as an invite: a wrong one gives `game_not_found`.
    if any(each.name != "invite" for each in (*takes.query_params, *takes.header_params)):
        codes.add("invalid_request")
    return codes


def _dependencies(operation: Operation) -> list[Callable[..., Any] | None]:
    return [dependency.call for dependency in operation.route.dependant.dependencies]
