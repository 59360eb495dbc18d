"""What a page on another origin relies on: CORS, ETags, the catalogue and the docs."""

import re

import pytest

from tests.support.callers import ok, refusal
from tests.support.databases import run_sql
from tests.support.schemas import ASYNCAPI, OPENAPI
from tests.support.tables import Table

ORIGIN = {"Origin": "https://frontend.example"}
PREFLIGHT = {
    "Access-Control-Request-Method": "PATCH",
    "Access-Control-Request-Headers": "authorization, idempotency-key",
}


async def test_an_etag_covers_the_callers_whole_body(visitor):
    table = await Table.open(visitor)
    ada, bob = table.players
    path = f"/v1/games/{table.id}"

    async def revalidated(caller, tag):
        return (await caller.get(path, headers={"If-None-Match": tag})).status_code

    first = await ada.get(path)
    tag = first.headers["etag"]
    assert first.headers["cache-control"] == "private, no-cache"
    assert "Authorization" in first.headers["vary"]
    assert [await revalidated(ada, t) for t in (tag, f'"x", W/{tag}', '"x"')] == [304, 304, 200]
    assert await revalidated(bob, tag) == 200

    ok(await bob.call("PATCH", "/v1/me", {"name": "renamed"}))  # This makes no event.
    assert await revalidated(ada, tag) == 200


async def test_no_answer_about_a_game_may_be_reused_unchecked(visitor):
    table = await Table.open(visitor)
    ok(await table.mover.do("resign", table.game))
    parts = ("", "?at=0", "/events", "/record", "/net-worth", "/ratings", "/presence", "/board.svg")
    for path in ("/v1/games", *(f"/v1/games/{table.id}{part}" for part in parts)):
        assert (await visitor.get(path)).headers["cache-control"] == "private, no-cache", path


async def test_any_origin_may_call_and_can_read_refusals(visitor):
    asked = await visitor.call("OPTIONS", "/v1/me", headers=ORIGIN | PREFLIGHT)
    assert asked.is_success
    assert "idempotency-key" in asked.headers["access-control-allow-headers"]

    too_large = await visitor.post("/v1/players", content=b" " * 70_000, headers=ORIGIN)
    for reply in (await visitor.get("/v1/me", headers=ORIGIN), too_large):
        assert reply.headers["access-control-allow-origin"] == "*"
        exposed = reply.headers["access-control-expose-headers"].split(", ")
        assert {"ETag", "Retry-After"} <= set(exposed)


async def test_an_operator_can_name_the_origins_and_turn_off_the_client(serve, visit):
    visitor = visit(
        serve(cors_origins="https://Ours.example/, https://b.example", web_client="off")
    )
    for origin, allowed in (("https://ours.example", True), ("https://theirs.example", False)):
        reply = await visitor.get("/v1/bots", headers={"Origin": origin})
        assert ("access-control-allow-origin" in reply.headers) == allowed
    assert (await visitor.get("/")).headers["location"] == "docs"


async def test_the_interactive_docs_need_no_other_host(visitor):
    page = (await visitor.get("/docs")).text
    assets = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(assets) >= 2
    for asset in assets:
        assert asset.startswith("./")
        assert (await visitor.get(asset[1:])).is_success


async def test_the_files_in_openapi_are_what_the_server_describes(visitor):
    fix = "run `python -m app.server.spec openapi`"
    assert ok(await visitor.get("/openapi.json")) == OPENAPI, fix
    assert ok(await visitor.get("/asyncapi.json")) == ASYNCAPI, fix


async def test_head_is_get_without_the_body(visitor):
    head, whole = await visitor.call("HEAD", "/healthz"), await visitor.get("/healthz")
    assert (head.status_code, head.content) == (200, b"")
    assert head.headers["content-length"] == whole.headers["content-length"]


async def test_the_catalogue_lists_rulesets_and_bots(visitor):
    rulesets = ok(await visitor.get("/v1/rulesets"))["items"]
    assert [ruleset["id"] for ruleset in rulesets] == ["mergers", "too-big-to-fail", "classic"]
    assert ok(await visitor.get("/v1/rulesets/Classic")) == rulesets[2]
    bots = ok(await visitor.get("/v1/bots"))["items"]
    assert [bot["name"] for bot in bots] == ["random", "steady", "shark"]


async def test_an_idempotency_key_makes_one_game_for_one_player(visitor):
    ada, bob = await visitor.sign_up(), await visitor.sign_up()

    async def create(player, seats=2):
        return await player.post("/v1/games", {"seats": seats}, headers={"Idempotency-Key": "k"})

    first = ok(await create(ada))
    assert ok(await create(ada)) == first
    assert ok(await create(bob))["id"] != first["id"]
    assert refusal(await create(ada, 3)) == (422, "idempotency_key_reused")


async def test_a_cached_game_is_never_behind_the_database_even_with_no_notice(
    serve, visit, database_url
):
    table = await Table.open(visitor := visit(serve(database_url)))
    path = f"/v1/games/{table.id}"
    tag = {"If-None-Match": (await visitor.get(path)).headers["etag"]}
    assert (await visitor.get(path, headers=tag)).status_code == 304
    run_sql(database_url, "UPDATE players SET name = 'renamed';")
    assert ok(await visitor.get(path, headers=tag))["seats"][0]["player"]["name"] == "renamed"
    run_sql(database_url, "UPDATE games SET seq = (SELECT min(seq) FROM changes);")
    assert (await visitor.read(table.game))["status"] == "waiting"


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [
        ("br, GZIP;q=0.5", "gzip"),
        ("*", "gzip"),
        ("gzip;q=0, br", None),
        ("gzip; q=0.00", None),
        ("", None),
    ],
)
async def test_a_large_answer_is_compressed_for_those_who_ask(
    shared_server, visit, accepted, encoding
):
    table = await Table.open(visitor := visit(shared_server("sqlite")))
    await table.play(20)
    for path in ("/openapi.json", f"/v1/games/{table.id}/events"):
        reply = await visitor.get(path, headers={"Accept-Encoding": accepted})
        assert reply.headers.get("content-encoding") == encoding
        assert ("Accept-Encoding" in reply.headers["vary"], bool(reply.json())) == (True, True)


async def test_a_route_answers_alike_on_the_fast_path_and_off_it(visitor):
    table = await Table.open(visitor)
    for path in (f"/v1/games/{table.id}", f"/v1/games/{table.id}/events", "/v1/games/no", "/v1/me"):
        direct, checked = await table.mover.get(path), await table.mover.get(path, unknown=1)
        for reply in (direct, checked):
            del reply.headers["x-request-id"], reply.headers["date"]
        assert (direct.headers, direct.content) == (checked.headers, checked.content)
