"""A server that cannot start says why, in one line."""

import socket
import subprocess

import pytest

from app.db.url import parse_address
from app.settings import Settings, load_settings
from boardroom.errors import CannotRun
from tests.support.postgres import free_port
from tests.support.servers import ROOT, boardroom


def complaint(done):
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    return line.removeprefix("boardroom: ")


@pytest.fixture
def variables(monkeypatch):
    for name in ("PORT", "DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)
    return lambda **values: [monkeypatch.setenv(name, value) for name, value in values.items()]


def test_a_flag_beats_our_variable_which_beats_the_hosts(variables):
    variables(PORT="1", DATABASE_URL="sqlite:///hosts.db")
    assert (load_settings().port, load_settings().database_url) == (1, "sqlite:///hosts.db")
    variables(BOARDROOM_PORT=" 2 ", BOARDROOM_RATE_LIMITS="OFF", BOARDROOM_HOST="")
    assert (load_settings().port, load_settings().rate_limits) == (2, False)
    assert load_settings(port="3").port == 3


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "http"),
        ("BOARDROOM_PORT", "65536"),
        ("BOARDROOM_WORKERS", "0"),
        ("BOARDROOM_RATE_LIMITS", "sometimes"),
        ("BOARDROOM_TRUSTED_PROXIES", "the proxy"),
        ("BOARDROOM_CORS_ORIGINS", "example.com"),
        ("BOARDROOM_SHARK_SECONDS", "nan"),
    ],
)
def test_a_bad_setting_is_named(variables, name, value):
    variables(**{name: value})
    with pytest.raises(CannotRun, match=f"^{name}: [^\n]+$"):
        load_settings()


def test_the_docs_list_every_setting():
    text = (ROOT / "docs/settings.md").read_text()
    assert [n for n in Settings.model_fields if f"`BOARDROOM_{n.upper()}`" not in text] == []


@pytest.mark.parametrize(
    "url",
    [
        "postgres://ada:p%40ss%2F@db:5433/games?sslmode=require",
        "postgresql+asyncpg://ada:p@ss/@db:5433/games?ssl=require",
        ' "postgresql://ada:p%40ss/@db:5433/games?sslmode=require&channel_binding=require"\r\n',
    ],
)
def test_urls_are_taken_as_hosts_hand_them_out(url):
    address = parse_address(url)
    assert address.dsn == "postgresql://ada:p%40ss%2F@db:5433/games?sslmode=require"
    assert address.label == "Postgres at db:5433/games"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port=eighty"], "--port: "),
        (["--workers=2"], "--workers needs Postgres"),
        (["--database-url=mysql://ada:hunter2@db/games"], "URL is not understood"),
        (["--database-url=postgres://ada:hunter2/games"], "host or port is not understood"),
        (["--database-url=sqlite:///no/such/folder.db"], "no such file or directory"),
        ([f"--database-url=postgres://ada:hunter2@127.0.0.1:{free_port()}/x"], "refused"),
    ],
    ids=["flag", "workers", "mysql", "no host", "no folder", "unreachable"],
)
def test_a_refusal_to_start_is_one_line_with_no_password(tmp_path, flags, cause):
    line = complaint(boardroom("serve", *flags, cwd=tmp_path, port=0))
    assert cause in line
    assert "hunter2" not in line
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = complaint(boardroom("serve", port=port, cwd=tmp_path))
    assert line == f"cannot listen on 127.0.0.1, port {port}: address already in use"


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (tmp_path / "boardroom.db").write_text("a diary\n" * 100)
    assert "not a database" in complaint(boardroom("serve", cwd=tmp_path, port=0))
    assert (tmp_path / "boardroom.db").read_text() == "a diary\n" * 100


def test_sslmode_is_obeyed(own_cluster, serve):
    url = own_cluster.new_database().replace("postgresql:", "postgres:")
    assert "SSL" in complaint(boardroom("migrate", database_url=f"{url}?sslmode=require"))

    data, subject = own_cluster.folder / "data", "subjectAltName=IP:127.0.0.1"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout server.key"
    making = [*request.split(), "-out", "server.crt", "-addext", subject]
    subprocess.run(making, cwd=data, user=data.stat().st_uid, capture_output=True, check=True)
    own_cluster.crash()
    own_cluster.start("ssl=on")

    serve(f"{url}?sslmode=verify-full&sslrootcert={data}/server.crt")
    ours = "pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name ^@ 'boardroom'"
    assert own_cluster.sql(url, f"SELECT DISTINCT ssl FROM {ours}") == ["t"]
