"""Setting webhooks up. None here is ever sent anything."""

import asyncio

import pytest

from app.webhooks.service import MOST_WEBHOOKS
from boardroom.wire.webhooks import NewWebhook
from engine import Malformed
from engine.internal import Reader
from tests.app.webhooks.receivers import WEBHOOKS
from tests.support.callers import ok, refusal
from tests.support.databases import count
from tests.support.operators import new_key

read = Reader(NewWebhook)
GOOD = {"url": "https://example.com/hook", "events": ["report.created"]}


@pytest.mark.parametrize(
    "url",
    [
        "HTTP://Example.com",
        "http://chat_bridge:8080/a?b=c#d",
        "https://ada:p%40ss@example.com./",
        "https://[2001:db8::1]:8443/",
        "https://bücher.example/é",
    ],
)
def test_a_url_is_taken_as_typed(url):
    assert read(GOOD | {"url": f" {url}\n"}).url == url


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("url", "example.com/hook", "must start with https://"),
        ("url", "ftp://example.com", "must start with https://"),
        ("url", "https:///hook", "must name a host"),
        ("url", "https://example..com", "must name a host"),
        ("url", "https://example.com:99999", "port"),
        ("url", "https://example.com:0", "port"),
        ("url", "https://[2001:db8::1/", "must name a host"),
        ("url", "https://example.com/a b", "%20"),
        ("url", "https://example.com/\r\nHost:x", "invisible"),
        ("url", "https://exam\u200bple.com", "invisible"),
        pytest.param("url", "https://example.com/" + "a" * 2000, "at most 2000", id="long"),
        ("events", [], "at least"),
        ("events", ["turn.ended"], "turn.started"),
        ("turn_delay_seconds", -1, "0"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(field, value, words):
    with pytest.raises(Malformed, match=words) as raised:
        read(GOOD | {field: value})
    assert raised.value.field.startswith(field)


async def test_a_webhook_is_listed_without_its_secrets_until_it_is_deleted(
    serve, visit, listen, database_url
):
    key, receiver = await new_key(visit(server := serve(database_url))), await listen()
    url = receiver.url.replace("//", "//ada:hunter2@")
    events = [" Turn.Started", "game.finished", "turn.started"]
    made = ok(await key.post(WEBHOOKS, {"url": url, "events": events, "turn_delay_seconds": 90}))
    secret, path = made.pop("secret"), f"{WEBHOOKS}/{made['id']}"
    assert made["url"] == url.replace("hunter2", "***")
    assert (made["events"], made["turn_delay_seconds"]) == (["turn.started", "game.finished"], 90)
    assert ok(await key.get(WEBHOOKS)) == {"items": [made]}
    assert ok(await key.get(f"{path}/deliveries")) == {"items": []}

    ok(await key.call("DELETE", path), 204)
    assert (ok(await key.get(WEBHOOKS)), count(database_url, "subscriptions")) == ({"items": []}, 0)
    for gone in (path, f"{WEBHOOKS}/%00"):
        assert refusal(await key.call("DELETE", gone)) == (404, "webhook_not_found")
        assert refusal(await key.get(f"{gone}/deliveries")) == (404, "webhook_not_found")
    acts = [(each["act"], each["target"]) for each in ok(await key.get("/v1/admin/log"))["items"]]
    assert acts[:2] == [("delete_webhook", made["id"]), ("create_webhook", made["id"])]
    assert (secret in server.log, "hunter2" in server.log, server.errors) == (False, False, [])


@pytest.mark.own_server
async def test_a_pointless_delay_and_webhooks_beyond_the_cap_are_refused(visitor, listen):
    key = await new_key(visitor)
    wanted = GOOD | {"url": (await listen()).url}
    reply = await key.post(WEBHOOKS, wanted | {"turn_delay_seconds": 5})
    assert (reply.status_code, reply.json()["field"]) == (422, "turn_delay_seconds")
    for _ in range(MOST_WEBHOOKS - 1):
        ok(await key.post(WEBHOOKS, wanted), 201)
    racing = await asyncio.gather(*(key.post(WEBHOOKS, wanted) for _ in range(8)))
    assert sorted(reply.status_code for reply in racing) == [201] + [409] * 7
    assert refusal(await key.post(WEBHOOKS, wanted)) == (409, "too_many_webhooks")
