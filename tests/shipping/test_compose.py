"""The compose file's proxy and settings, with a real nginx in front of two real replicas."""

import os
import re
import shutil
import subprocess
from types import SimpleNamespace

import httpx
import pytest
import yaml

from tests.support.callers import eventually, ok, refusal
from tests.support.metrics import figure
from tests.support.postgres import free_port
from tests.support.servers import ROOT
from tests.support.tables import Table

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
NGINX = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")


@pytest.fixture
def replicas(serve, cluster):
    settings = {
        name.removeprefix("BOARDROOM_").lower(): value
        for name, value in SERVICES["server"]["environment"].items()
    }
    settings |= {"database_url": cluster.new_database(), "rate_limits": "on"}
    starting = [serve(wait=False, **settings) for _ in range(2)]
    return [server.wait_until_ready() for server in starting]


@pytest.fixture
def proxy(replicas, folder):
    """Docker's DNS would give the replicas' addresses. Here an `upstream` block does."""
    if NGINX is None:
        pytest.skip("nginx is not installed")
    port, mounted = free_port(), SERVICES["proxy"]["volumes"][0].partition(":")[0]
    upstream = "".join(f"server 127.0.0.1:{replica.port};" for replica in replicas)
    scratch = "".join(
        f"{kind}_temp_path {folder}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    text = (ROOT / mounted).read_text().replace("/tmp/", f"{folder}/")
    text = text.replace("http {", f"http {{ {scratch} upstream replicas {{ {upstream} }}")
    text = text.replace("http://server:8000", "http://replicas")
    text = re.sub(r"resolver .*|worker_processes .*|worker_rlimit.*", "", text)
    (folder / "nginx.conf").write_text(text.replace("listen 8000", f"listen 127.0.0.1:{port}"))
    with subprocess.Popen([NGINX, "-c", folder / "nginx.conf", "-g", "daemon off;"]) as nginx:
        address = f"127.0.0.1:{port}"
        yield SimpleNamespace(url=f"http://{address}", socket_url=f"ws://{address}/v1/ws")
        nginx.terminate()


def test_only_the_proxy_has_a_port_so_the_server_can_be_scaled():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["proxy"]


async def test_a_game_goes_through_the_proxy_and_outlives_a_replica(proxy, replicas, visit):
    visitor = visit(proxy)

    async def is_up():
        try:
            return (await visitor.get("/readyz")).is_success
        except httpx.ConnectError:
            return False

    await eventually(is_up)
    table, socket = await Table.open(visitor), await visitor.socket()
    await socket.watch(table.game)
    for _ in range(6):
        await table.step()
        ok(await visitor.get("/healthz"))  # So that the moves do not all fall to one replica.
    assert await socket.reach(table.game) == await visitor.events(table.game)
    assert [await figure(visit(replica), "moves_total") for replica in replicas] == [3, 3]

    assert (await visitor.get("/metrics")).status_code == 404
    assert refusal(await visitor.post("/v1/players", content=b" " * 70_000)) == (413, "too_large")
    replicas[0].kill()
    await table.play(4)
    replicas[1].kill()
    assert refusal(await table.mover.move(table.game, 0, {"type": "buy"})) == (503, "unavailable")
