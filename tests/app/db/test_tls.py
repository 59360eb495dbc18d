"""A connection has at least the protection that was asked for, or is not made."""

import os
import subprocess

import certifi
import pytest

from app.db.connector import Connector
from app.db.faults import CannotConnect, in_words
from app.db.url import parse_address
from app.db.url_parameters import UNSUPPORTED
from boardroom.errors import CannotRun
from tests.support.servers import ROOT

NEON = "sslmode=require&channel_binding=require"


@pytest.fixture(autouse=True)
def no_defaults(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("query", "mode"),
    [
        ("ssl=true", "require"),
        ("ssl=require", "require"),
        ("ssl=false", "disable"),
        ("requiressl=1", "require"),
        ("ssl=true&sslmode=verify-full", "verify-full"),
        ("sslmode=disable&ssl=true", "require"),
        (NEON, "verify-full"),
        ("channel_binding=require&sslmode=disable", "verify-full"),
        ("channel_binding=prefer&gssencmode=disable&sslsni=1", None),
        ("sslrootcert=system&sslmode=require", "verify-full"),
        (f"sslrootcert={__file__}", "verify-ca"),
        (f"sslcrl={__file__}&sslmode=require", "verify-ca"),
        ("ssl_min_protocol_version=TLSv1.3", "require"),
    ],
)
def test_no_spelling_weakens_tls(query, mode, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", __file__)
    address = parse_address(f"postgres://db/x?{query}")
    assert (address.parameters.get("sslmode"), address.warnings) == (mode, ())


@pytest.mark.parametrize(
    ("name", "variable", "value"),
    [
        ("require_auth", "PGREQUIREAUTH", "scram-sha-256"),
        ("requirepeer", "PGREQUIREPEER", "postgres"),
        ("sslcrldir", "PGSSLCRLDIR", "/etc/crls"),
        ("gssencmode", "PGGSSENCMODE", "require"),
        ("sslcertmode", "PGSSLCERTMODE", "disable"),
        ("sslsni", "PGSSLSNI", "0"),
        ("channel_binding", "PGCHANNELBINDING", "required"),
        ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", "1.3"),
    ],
)
def test_what_cannot_be_given_is_refused_by_name(name, variable, value, monkeypatch, tmp_path):
    with pytest.raises(CannotRun, match=f"^the database URL's `{name}=` "):
        parse_address(f"postgres://db/x?{name}={value}")
    (tmp_path / ".pg_service.conf").write_text(f"[games]\n{name}={value}\n")
    with pytest.raises(CannotRun, match=f"^the service file's `{name}=` "):
        parse_address("service=games")
    monkeypatch.setenv(variable, value)
    with pytest.raises(CannotRun, match=f"^{variable} "):
        parse_address("postgres://db/x")


def test_what_is_refused_is_documented():
    page = (ROOT / "docs/databases.md").read_text()
    assert [name for name in UNSUPPORTED if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgres:///x?channel_binding=require", "Unix socket"),
        ("postgres:///x?host=db,/run/postgresql&channel_binding=require", "Unix socket"),
        ("postgres://db/x?sslcrl=/no/such/file", "`sslcrl` is missing"),
        ("postgres://db/x?sslrootcert=system", "found no certificates"),
    ],
)
def test_tls_that_cannot_work_is_refused(url, cause, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "/no/such/file")
    with pytest.raises(CannotRun, match=cause):
        parse_address(url)


def test_a_hosts_url_works_where_python_has_no_certificates(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "/no/such/file")
    assert parse_address(f"postgres://db/x?{NEON}").parameters["sslrootcert"] == certifi.where()


def make_certificates(data):
    """The server's, which signs itself; a stranger's; and a list that revokes the server's."""
    (data / "index").touch()
    (data / "ca.cnf").write_text("[ca]\ndefault_ca=it\n[it]\ndatabase=index\ndefault_md=sha256\n")
    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    authority = "ca -config ca.cnf -cert server.crt -keyfile server.key"
    for command in (
        f"{new} -subj /CN=a -keyout server.key -out server.crt -addext subjectAltName=IP:127.0.0.1",
        f"{new} -subj /CN=b -keyout other.key -out other.crt",
        f"{authority} -revoke server.crt",
        f"{authority} -gencrl -crldays 1 -out revoked.crl",
    ):
        words, owner = ["openssl", *command.split()], data.stat().st_uid
        subprocess.run(words, cwd=data, user=owner, capture_output=True, check=True)


async def test_a_real_server_is_checked_as_asked(own_cluster, serve, monkeypatch):
    url, data = own_cluster.url("postgres"), own_cluster.folder / "data"

    async def outcome(query, url=url, **variables):
        with monkeypatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(name, str(value))
            try:
                connection = await Connector(parse_address(f"{url}?{query}")).open()
            except CannotConnect as error:
                return in_words(error)
        used = await connection.fetchval("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
        await connection.close()
        return "encrypted" if used else "plain"

    assert await outcome("") == "plain"
    for query in ("sslmode=require", NEON, "ssl_min_protocol_version=TLSv1.2"):
        assert "rejected SSL" in await outcome(query)
    assert "rejected SSL" in await outcome("", PGREQUIRESSL=1)

    make_certificates(data)
    own_cluster.crash()
    own_cluster.start("ssl=on", "ssl_max_protocol_version=TLSv1.2")
    ours, other, revoked = data / "server.crt", data / "other.crt", data / "revoked.crl"
    by_another_name = url.replace("127.0.0.1", "localhost")

    assert await outcome("sslmode=require") == "encrypted"
    assert await outcome(NEON, SSL_CERT_FILE=ours) == "encrypted"
    assert "verify failed" in await outcome(NEON, SSL_CERT_FILE=other)
    assert "verify failed" in await outcome("", PGCHANNELBINDING="require", SSL_CERT_FILE=other)
    assert "mismatch" in await outcome(NEON, by_another_name, SSL_CERT_FILE=ours)
    assert await outcome("", PGSSLROOTCERT="system", SSL_CERT_FILE=ours) == "encrypted"
    assert "verify failed" in await outcome(f"sslrootcert={other}")
    assert "revoked" in await outcome(f"sslrootcert={ours}&sslcrl={revoked}")
    assert "revoked" in await outcome(f"sslrootcert={ours}", PGSSLCRL=revoked)
    assert await outcome("ssl_min_protocol_version=TLSv1.3") not in ("plain", "encrypted")

    serve(f"{url}?{NEON}&sslrootcert={ours}")
    sessions = "pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name ^@ 'boardroom'"
    assert own_cluster.sql(url, f"SELECT DISTINCT ssl FROM {sessions}") == ["t"]
