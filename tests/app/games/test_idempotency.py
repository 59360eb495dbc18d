"""Telling a repeated request from a new one."""

from dataclasses import replace

from app.games.idempotency import receipt_for
from boardroom.wire.game_requests import NewGame
from boardroom.wire.games import Clock

REQUEST = NewGame(3, "classic", {"holdings": "open"}, ("steady",), clock=Clock(5))
AS_RELEASED = "f41533a8e80c5e1419cbcad8d044bcf9fbd598b373bfe2201892a0bd33e62ba6"


def test_a_request_that_is_sent_again_after_an_upgrade_is_the_same_request():
    assert receipt_for("ada", "key", REQUEST).digest == AS_RELEASED


def test_each_later_field_makes_it_another_request():
    later = {
        "label": "x",
        "invited": ("bob",),
        "host_plays": False,
        "shuffle_seats": True,
        "bank_seconds": 9,
    }
    digests = {
        receipt_for("ada", "key", replace(REQUEST, **{k: v})).digest for k, v in later.items()
    }
    assert len(digests - {AS_RELEASED}) == len(later)
