"""Which requests are refused from their bytes, and which go the usual way."""

import json
from types import SimpleNamespace

import h11
import pytest

from app.server.admission import Shedder

PEER = "192.0.2.1"


def request(*headers, start="GET /v1/games/one HTTP/1.1"):
    return "\r\n".join([start, "Host: here", *headers, "", ""]).encode()


@pytest.fixture
def slot():
    return SimpleNamespace(would_refuse=True)


@pytest.fixture
def shedder(slot):
    shedder = Shedder()
    shedder.remember(PEER, request("X-Request-Id: 1"), slot)
    return shedder


def test_any_read_of_the_same_caller_gets_a_well_formed_503(shedder):
    client = h11.Connection(h11.CLIENT)
    client.send(h11.Request(method="GET", target="/", headers=[("host", "here")]))
    other = request("X-Request-Id: 2", "Connection: keep-alive", start="GET /v1/me?a=b HTTP/1.1")
    client.receive_data(shedder.refusal(PEER, other))
    head, body, end = (client.next_event() for _ in range(3))
    assert (head.status_code, dict(head.headers)[b"retry-after"]) == (503, b"1")
    assert (json.loads(body.data)["code"], end) == ("unavailable", h11.EndOfMessage())


def test_it_is_let_in_as_soon_as_its_lane_has_room(shedder, slot):
    slot.would_refuse = False
    assert shedder.refusal(PEER, request()) is None


@pytest.mark.parametrize(
    ("peer", "sent"),
    [
        ("192.0.2.2", request()),
        (PEER, request("Authorization: Bearer br_other")),
        (PEER, request("x-forwarded-for: 192.0.2.3")),
        (PEER, request(start="GET /readyz HTTP/1.1")),
        (PEER, request(start="HEAD /v1/games HTTP/1.1")),
        (PEER, request(start="POST /v1/games HTTP/1.1")),
        (PEER, request(start="GET /v1/games HTTP/1.0")),
        (PEER, request("Content-Length: 2")),
        (PEER, request("Transfer-Encoding: chunked")),
        (PEER, request("Upgrade: websocket")),
        (PEER, request("Connection: TE, Close")),
        (PEER, request()[:-2]),
        (PEER, request() * 2),
    ],
)
def test_other_callers_and_all_but_one_plain_read_go_the_usual_way(shedder, peer, sent):
    assert shedder.refusal(peer, sent) is None
