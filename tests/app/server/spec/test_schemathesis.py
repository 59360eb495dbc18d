"""Requests made up from `openapi/openapi.json`, valid and not, and what comes back."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.operators import new_key
from tests.support.schemas import STRICT_OPENAPI
from tests.support.tables import Table

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "unsupported_method",
    "ignored_auth",
]
# The game and the player are real, so that requests get past 401 and 404.
CONFIG = """
[parameters]
game_id = "{game}"
player_id = "{player}"
ruleset_id = "classic"
wait = 0
"""


@pytest.fixture
def visitor(visit, serve, cluster):
    return visit(serve(cluster.new_database()))  # Postgres is the stricter about what it stores.


async def test_a_player_finds_no_fault(visitor, tmp_path):
    table = await Table.open(visitor)
    # These would end the token or the game for all the rest.
    final = "--exclude-operation-id-regex=deleteMe|logOut|narrowToken|leaveGame|resignGame"
    await fuzz(table.players[0], table, tmp_path, final)


async def test_an_operator_finds_no_fault(visitor, tmp_path):
    table, key = await Table.open(visitor), await new_key(visitor)
    # The first would end the player for all the rest, and the second would call made-up hosts.
    unwanted = "--exclude-operation-id-regex=deletePlayer|createWebhook"
    await fuzz(key, table, tmp_path, "--include-path-regex=^/v1/admin/", unwanted)


async def fuzz(caller, table, tmp_path, *filters):
    config = CONFIG.format(game=table.id, player=table.players[1].id)
    (tmp_path / "schemathesis.toml").write_text(config)
    (tmp_path / "openapi.json").write_text(json.dumps(STRICT_OPENAPI))
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        tmp_path / "openapi.json",
        f"--url={caller.server.url}",
        f"--header=Authorization: Bearer {caller.token}",
        f"--checks={','.join(CHECKS)}",
        *filters,
        "--phases=examples,coverage,fuzzing",
        "--max-examples=10",
        "--seed=1",
        "--generation-database=none",
        "--suppress-health-check=all",
        "--no-color",
    ]
    done = await asyncio.to_thread(
        subprocess.run, command, cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert caller.server.errors == []
