"""Database URLs, as libpq takes them and as hosts hand them out."""

import ssl

import pytest

from app.db.url import parse_address
from app.db.url_parameters import DROPPED
from boardroom.errors import CannotRun
from tests.support.servers import ROOT

ADA = {"user": "ada", "dbname": "x"}


@pytest.mark.parametrize(
    ("url", "hosts", "parameters"),
    [
        ("postgres://ada:p%40ss%2F@db:5433/x", "db:5433", ADA | {"password": "p@ss/"}),
        ("postgresql+asyncpg://ada:p@ss/@db/x", "db", ADA | {"password": "p@ss/"}),
        (' "postgresql://ada:p?s=s#@db/x"\r\n', "db", ADA | {"password": "p?s=s#"}),
        ("postgres://ada:p?user=s@db/x", "db", ADA | {"password": "p?user=s"}),
        ("postgres://ada@db:5433/x?password=a@b", "db:5433", ADA | {"password": "a@b"}),
        ("postgres://db:5433/x?user=ada&password=a@b", "db:5433", ADA | {"password": "a@b"}),
        (
            "postgres://db:1/x?a.b=c@d&password=e@f",
            "db:1",
            {"dbname": "x", "a.b": "c@d", "password": "e@f"},
        ),
        ("postgres://ada@azure:pw@db/x", "db", ADA | {"user": "ada@azure", "password": "pw"}),
        ("postgres://ada@db/my@games", "db", ADA | {"dbname": "my@games"}),
        ("postgres://ada@a:1,[::1]:2,c/x", "a:1 [::1]:2 c", ADA),
        ("postgres:///x?user=ada&host=a,::1&port=7", "a:7 [::1]:7", ADA),
        ("postgres://ada@%2Frun%2Fpg:7/x", "/run/pg:7", ADA),
        ("postgres://ada@/x?host=/cloudsql/p:r:i", "[/cloudsql/p:r:i]", ADA),
        ("postgres://ada@db:7/x?hostaddr=10.0.0.1", "10.0.0.1:7", ADA),
        ("postgres://", "", {}),
        ("jdbc:postgresql://db/x?user=ada&currentSchema=a,b", "db", ADA | {"search_path": "a,b"}),
        ("postgres://ada@db/x?schema=Games", "db", ADA | {"search_path": '"Games"'}),
        ("postgres://ada@db/x?search_path=y&sslmode=", "db", ADA | {"search_path": "y"}),
        ("postgres://ada@db/x?options=-c+jit%3Doff", "db", ADA | {"options": "-c jit=off"}),
        (
            r"host=db port = 7 user=ada dbname=x password='a \'b'",
            "db:7",
            ADA | {"password": "a 'b"},
        ),
    ],
)
def test_a_url_gives_its_hosts_and_parameters(url, hosts, parameters):
    address = parse_address(url)
    assert " ".join(map(str, address.hosts)) == hosts
    assert (address.parameters, address.warnings) == (parameters, ())
    assert parameters.get("password", "none") not in f"{address.label} {address!r}"


@pytest.mark.parametrize(
    ("query", "mode"),
    [
        ("ssl=true", "require"),
        ("ssl=require", "require"),
        ("ssl=false", "disable"),
        ("requiressl=1", "require"),
        ("ssl=true&sslmode=verify-full", "verify-full"),
        ("channel_binding=require", "require"),
        ("channel_binding=require&sslmode=disable", "require"),
        ("channel_binding=require&sslmode=verify-ca", "verify-ca"),
        ("channel_binding=prefer", None),
        ("sslrootcert=system&sslmode=require", "verify-full"),
    ],
)
def test_no_spelling_weakens_tls(query, mode, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", __file__)
    assert parse_address(f"postgres://db/x?{query}").parameters.get("sslmode") == mode


def test_the_systems_certificates_are_those_that_openssl_uses(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", __file__)
    address = parse_address("postgres://db/x?sslrootcert=system")
    assert address.parameters["sslrootcert"] == ssl.get_default_verify_paths().cafile == __file__


@pytest.mark.parametrize("name", DROPPED)
def test_each_dropped_parameter_is_warned_of_and_documented(name):
    address = parse_address(f"postgres://db/x?{name}=hunter2")
    (warning,) = address.warnings
    assert (address.parameters, name in warning, "hunter2" in warning) == (
        {"dbname": "x"},
        True,
        False,
    )
    assert f"`{name}`" in (ROOT / "docs/settings.md").read_text()


def test_the_query_never_moves_a_site_to_another_database():
    address = parse_address("postgres://ada@db/x?host=other&port=7&dbname=y&user=ada")
    assert (address.label, len(address.warnings)) == ("Postgres at db/x", 3)


@pytest.mark.parametrize(
    "url",
    [
        "postgres://ada:hunter2/x",
        "postgres://ada:hunter2@db:99999/x",
        "postgres:///x?host=a,b,c&port=1,2&password=hunter2",
        "postgres://ada:hunter2@db/x?sslmode=hunter2",
        "postgres://ada:hunter2@db/x?connect_timeout=soon",
        "host=db password='hunter2",
        "hunter2",
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(CannotRun, match=r"^the database URL") as refused:
        parse_address(url)
    assert "hunter2" not in str(refused.value)
