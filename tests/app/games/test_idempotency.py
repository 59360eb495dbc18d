"""Telling a repeated request from a new one."""

from dataclasses import make_dataclass, replace

from app.games.idempotency import receipt_for
from boardroom.wire.game_requests import NewGame
from boardroom.wire.games import Clock

REQUEST = NewGame(3, "classic", {"holdings": "open"}, ("steady",), clock=Clock(5))
DIGEST = receipt_for("ada", "key", REQUEST).digest


def test_a_field_that_is_added_to_the_api_leaves_a_request_the_same():
    later = make_dataclass("Later", [("pace", str, "live")], bases=(NewGame,), frozen=True)
    request = later(3, "classic", {"holdings": "open"}, ("steady",), clock=Clock(5))
    assert receipt_for("ada", "key", request).digest == DIGEST


def test_any_other_value_makes_it_another_request():
    others = {"seats": 4, "options": {}, "label": "x", "host_plays": False, "clock": None}
    digests = {
        receipt_for("ada", "key", replace(REQUEST, **{k: v})).digest for k, v in others.items()
    }
    assert len(digests - {DIGEST}) == len(others)
