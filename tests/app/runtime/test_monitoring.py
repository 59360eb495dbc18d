"""Metrics and logs."""

import json
import logging
import re

import pytest

from app.runtime.logs import JsonFormatter
from boardroom import __version__
from tests.support.callers import eventually, ok, refusal
from tests.support.databases import run_sql
from tests.support.metrics import figure, scrape
from tests.support.servers import METRICS_TOKEN, ROOT
from tests.support.tables import Table


async def test_metrics_count_what_happened(serve, visit):
    visitor = visit(serve())
    table = await Table.open(visitor)
    socket = await table.mover.socket()
    await table.play(3)
    await table.mover.move(table.game, 99, {"type": "buy"})
    await socket.ask("move", game=table.id, move_number=99, move={"type": "buy"})

    assert await figure(visitor, "moves_total", by="player") == 3
    assert await figure(visitor, "commit_seconds_count") == 5  # with the creation and the join
    assert await figure(visitor, "commit_batch_size_sum") == 5
    assert await figure(visitor, "games_total", status="playing") == 1
    assert await figure(visitor, "refusals_total", code="stale_move") == 2
    assert await figure(visitor, "request_seconds_count", operation="makeMove") == 4
    assert await figure(visitor, "sockets") == 1

    docs = (ROOT / "docs/operating.md").read_text()
    names = re.findall(r"# TYPE (boardroom_\w+)", await scrape(visitor))
    assert [n for n in names if f"`{n}`" not in docs and not n.endswith("_created")] == []


async def test_metrics_need_their_token_and_do_not_exist_without_one(serve, visit, shared_server):
    guarded, bare = visit(shared_server("sqlite")), visit(serve(metrics_token=""))
    for caller in (guarded, guarded.with_token("guess"), await guarded.sign_up()):
        assert refusal(await caller.get("/metrics")) == (401, "unauthenticated")
    for caller in (bare, bare.with_token(METRICS_TOKEN)):
        assert refusal(await caller.get("/metrics")) == (404, "not_found")
    for path in ("/metrics%0A", "/healthz%0A"):
        assert refusal(await guarded.with_token(METRICS_TOKEN).get(path)) == (404, "not_found")


async def test_the_version_is_in_the_log_the_site_and_a_metric(serve, visit, monkeypatch):
    monkeypatch.setenv("WEB_CONCURRENCY", "")  # As some hosts leave it.
    visitor = visit(server := serve(contact="club@example.com"))
    site = ok(await visitor.get("/v1/site"))
    assert (site["version"], site["contact"]) == (__version__, "club@example.com")
    assert server.logged(f"serving at {server.url}")[0]["version"] == __version__
    assert await figure(visitor, "build_info", version=__version__) == 1


async def logged(server, request_id):
    async def look():
        lines = map(json.loads, server.log.splitlines())
        ours = [line for line in lines if line.get("request_id") == request_id]
        return ours and ours[-1]["message"] == "request" and ours

    return await eventually(look)


async def test_a_request_is_logged_under_the_id_that_its_answer_carries(visitor):
    for given in ({}, {"X-Request-Id": "from-a-proxy"}, {"X-Request-Id": '" forged'}):
        request_id = (await visitor.get("/v1/me", headers=given)).headers["x-request-id"]
        assert (request_id == "from-a-proxy") == ("from-a-proxy" in given.values())
        assert re.fullmatch(r"[\w-]+", request_id)
        (line,) = await logged(visitor.server, request_id)
        assert (line["method"], line["route"], line["status"]) == ("GET", "/v1/me", 401)


@pytest.mark.logs_errors("request failed")
async def test_a_fault_is_a_problem_document_and_a_log_line_with_no_data(serve, visit):
    server = serve()
    table = await Table.open(visit(server))
    run_sql(server.database_url, "DROP TABLE chat; UPDATE players SET name = 'a secret';")

    reply = await table.mover.get(f"/v1/games/{table.id}")
    assert refusal(reply) == (500, "internal_error")
    fault, _ = await logged(server, reply.headers["x-request-id"])
    assert fault["error"]["stack"]
    assert "a secret" not in server.log + reply.text


def test_a_log_line_stays_one_line_of_plain_characters():
    record = logging.makeLogRecord({"msg": "\x1b[2J\rforged\nsecond", "levelname": "INFO"})
    assert JsonFormatter().format(record).isprintable()
