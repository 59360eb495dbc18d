"""The compose file's proxy and settings, with a real nginx in front of two real replicas."""

import os
import re
import shutil
import subprocess
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
import yaml

from boardroom.client import Client, Refused
from tests.support.callers import ok, refusal
from tests.support.metrics import figure
from tests.support.ports import own_port, wait_for_port
from tests.support.servers import ROOT, boardroom
from tests.support.tables import Table

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
NGINX = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")


@pytest.fixture
def replicas(serve, cluster):
    settings = {
        name.removeprefix("BOARDROOM_").lower(): value
        for name, value in SERVICES["server"]["environment"].items()
        if name.startswith("BOARDROOM_") and name not in ("BOARDROOM_HOST", "BOARDROOM_PORT")
    }
    settings |= {"database_url": cluster.new_database(), "rate_limits": "on"}
    starting = [serve(wait=False, **settings) for _ in range(2)]
    return [server.wait_until_ready() for server in starting]


@pytest.fixture
def proxy(replicas, folder, request):
    """Docker's DNS would give the replicas' addresses. Here an `upstream` block does."""
    if NGINX is None:
        pytest.skip("nginx is not installed")
    port, mounted = own_port(), SERVICES["proxy"]["volumes"][0].partition(":")[0]
    upstream = "".join(f"server 127.0.0.1:{replica.port};" for replica in replicas)
    scratch = "".join(
        f"{kind}_temp_path {folder}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    text = (ROOT / mounted).read_text().replace("/tmp/", f"{folder}/")
    text = text.replace("http {", f"http {{ {scratch} upstream replicas {{ {upstream} }}")
    text = text.replace("http://server:8000", "http://replicas")
    text = re.sub(r"resolver .*|worker_processes .*|worker_rlimit.*", "", text)
    for old, new in getattr(request, "param", {}).items():
        assert old in text
        text = text.replace(old, new)
    (folder / "nginx.conf").write_text(text.replace("listen 8000", f"listen 127.0.0.1:{port}"))
    with subprocess.Popen([NGINX, "-c", folder / "nginx.conf", "-g", "daemon off;"]) as nginx:
        wait_for_port(port)
        address = f"127.0.0.1:{port}"
        yield SimpleNamespace(url=f"http://{address}", socket_url=f"ws://{address}/v1/ws")
        nginx.terminate()


def test_only_the_proxy_has_a_port_so_the_server_can_be_scaled():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["proxy"]


async def test_a_game_goes_through_the_proxy_and_outlives_a_replica(proxy, replicas, visit):
    visitor = visit(proxy)
    table, socket = await Table.open(visitor), await visitor.socket()
    await socket.watch(table.game)
    for _ in range(6):
        await table.step()
        ok(await visitor.get("/healthz"))  # So that the moves do not all fall to one replica.
    assert await socket.reach(table.game) == await visitor.events(table.game)
    assert [await figure(visit(replica), "moves_total") for replica in replicas] == [3, 3]

    assert (await visitor.get("/metrics")).status_code == 401
    assert refusal(await visitor.post("/v1/players", content=b" " * 70_000)) == (413, "too_large")
    replicas[0].kill()
    await table.play(4)
    replicas[1].kill()
    assert refusal(await table.mover.move(table.game, 0, {"type": "buy"})) == (503, "unavailable")


async def test_any_password_in_dot_env_reaches_postgres(own_cluster, serve, monkeypatch):
    password, variables = "100%41 @/#?", SERVICES["server"]["environment"]
    assert variables["PGPASSWORD"] == SERVICES["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert SERVICES["server"]["env_file"] == [{"path": ".env", "required": False}]
    (own_cluster.folder / "data/pg_hba.conf").write_text(
        "host all boardroom all scram-sha-256\nhost all postgres all trust\n"
    )
    own_cluster.sql(
        own_cluster.url("postgres"),
        f"CREATE USER boardroom PASSWORD '{password}'; CREATE DATABASE boardroom OWNER boardroom;"
        "SELECT pg_reload_conf()",
    )
    url = variables["DATABASE_URL"].replace("@postgres", f"@127.0.0.1:{own_cluster.port}")
    assert "password" in boardroom("migrate", database_url=url).stderr
    monkeypatch.setenv("PGPASSWORD", password)
    assert serve(url).errors == []


(PREFIXED,) = re.findall(
    r"```nginx\n(location /games/ \{.*?)\n *# \.\.\.",
    (ROOT / "docs/operating.md").read_text(),
    re.S,
)


@pytest.mark.parametrize("proxy", [{"location / {": PREFIXED}], indirect=True)
async def test_under_a_path_prefix_every_link_keeps_it(proxy, visit):
    proxy.url += "/games"
    visitor = visit(proxy)
    links = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", (await visitor.get("/docs")).text)
    links = [urljoin(f"{proxy.url}/docs", link).removeprefix(proxy.url) for link in links]
    assert len(links) == 4
    for link in links:
        assert (await visitor.get(link)).is_success
    (server,) = ok(await visitor.get("/openapi.json"))["servers"]
    assert urljoin(f"{proxy.url}/openapi.json", server["url"]) == f"{proxy.url}/"
    made = await (await visitor.sign_up()).post("/v1/games", {"seats": 2})
    assert made.headers["location"] == f"/games/v1/games/{made.json()['id']}"


@pytest.mark.parametrize("proxy", [{"proxy_set_header Upgrade $http_upgrade;": ""}], indirect=True)
async def test_a_proxy_that_drops_upgrade_is_named_as_the_cause(proxy):
    async with Client(proxy.url) as client:
        with pytest.raises(Refused, match="proxy has dropped the Upgrade header") as refused:
            async with client.socket():
                pass
    assert (refused.value.code, refused.value.transient) == ("upgrade_required", False)
