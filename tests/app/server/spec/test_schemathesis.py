"""Requests made up from `openapi/openapi.json`, valid and not, and what comes back."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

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


async def test_schemathesis_finds_no_fault(visit, serve, cluster, tmp_path):
    visitor = visit(serve(cluster.new_database()))  # Postgres is the stricter about what it stores.
    table = await Table.open(visitor)
    config = CONFIG.format(game=table.id, player=table.players[1].id)
    (tmp_path / "schemathesis.toml").write_text(config)
    (tmp_path / "openapi.json").write_text(json.dumps(STRICT_OPENAPI))
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        tmp_path / "openapi.json",
        f"--url={visitor.server.url}",
        f"--header=Authorization: Bearer {table.players[0].token}",
        f"--checks={','.join(CHECKS)}",
        # These would end the token or the game for all the rest.
        "--exclude-operation-id-regex=deleteMe|logOut|narrowToken|leaveGame",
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
    assert visitor.server.errors == []
