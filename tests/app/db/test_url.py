"""Database URLs, as libpq takes them and as hosts hand them out."""

import os

import pytest

from app.db.connector import Connector
from app.db.url import parse_address
from app.db.url_parameters import IGNORED
from boardroom.errors import CannotRun
from tests.support.servers import ROOT

ADA = {"user": "ada", "dbname": "x"}


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("url", "hosts", "parameters"),
    [
        ("postgres://ada:p%40ss%2F@db:5433/x", "db:5433", ADA | {"password": "p@ss/"}),
        ("postgresql+asyncpg://ada:p/s@s@db/x", "db", ADA | {"password": "p/s@s"}),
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
        ("postgres://ada@a:1,[::1]:2,c/x", "a:1 [::1]:2 c:5432", ADA),
        ("postgres:///x?user=ada&host=a,::1&port=7", "a:7 [::1]:7", ADA),
        ("postgres://ada@%2Frun%2Fpg:7/x", "/run/pg:7", ADA),
        ("postgres://ada@/x?host=/cloudsql/p:r:i", "[/cloudsql/p:r:i]", ADA),
        ("postgres://ada@db:7/x?hostaddr=10.0.0.1", "10.0.0.1:7", ADA),
        ("postgres://", "", {}),
        ("jdbc:postgresql://db/x?user=ada&currentSchema=a,b", "db", ADA | {"search_path": "a,b"}),
        ("postgres://ada@db/x?schema=Games", "db", ADA | {"search_path": '"Games"'}),
        ("postgres://ada@db/x?search_path=y&sslmode=", "db", ADA | {"search_path": "y"}),
        ("postgres://ada@db/x?password=a+b%20c", "db", ADA | {"password": "a+b c"}),
        ("postgres://ada@db/x?dbname=x&database=x&host=db&port=5432", "db:5432", ADA),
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


async def test_a_url_opens_what_psql_opens(cluster, monkeypatch, tmp_path):
    cluster.sql(
        cluster.url("postgres"),
        'CREATE DATABASE "a+b"; CREATE DATABASE "a b"; CREATE ROLE "ada+1" LOGIN',
    )
    port, services = str(cluster.port), tmp_path / "services"
    here = f"postgresql://postgres@127.0.0.1:{port}"
    services.write_text(f"# Ours\n[games]\nhost=127.0.0.1\nport={port}\nuser=ada+1\ndbname=a b\n")
    monkeypatch.setenv("PGSERVICEFILE", str(services))
    where = (
        "SELECT concat_ws('|', current_database(), current_user, inet_server_addr(),"
        " current_setting('search_path'))"
    )
    for url, variables in [
        (f"{here}/a+b", {}),
        (f"{here}?dbname=a+b", {"PGDATABASE": "a b"}),
        (f"{here}/?dbname=postgres&dbname=a%20b", {}),
        (here, {"PGDATABASE": "a b", "PGOPTIONS": "-c search_path=theirs"}),
        (f"{here}?options=-c%20search_path%3Dours", {"PGOPTIONS": "-c search_path=theirs"}),
        (f"postgresql:///postgres?host={cluster.folder}&port={port}&user=ada+1", {}),
        ("postgresql://postgres@127.0.0.1", {"PGPORT": port}),
        (f"postgresql://postgres@:{port}", {"PGHOST": str(cluster.folder), "PGPORT": "1"}),
        (f"postgresql://postgres@{'%2F'.join(['', *cluster.folder.parts[1:]])}:{port}", {}),
        (f"host={cluster.folder} port={port} user=postgres", {"PGHOSTADDR": "127.0.0.1"}),
        ("service=games", {"PGDATABASE": "postgres"}),
        ("postgresql:///a+b", {"PGSERVICE": "games", "PGUSER": "postgres"}),
    ]:
        with monkeypatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(name, value)
            connection = await Connector(parse_address(url)).open()
            ours = await connection.fetchval(where)
            await connection.close()
            assert [ours] == cluster.sql(url, where), url


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgres://db/a?dbname=b", "`dbname=` differs"),
        ("postgres://db/a?dbname=", "`dbname=` differs"),
        ("postgres://db/a?database=b", "two databases"),
        ("postgres://db/a?host=other", "`host=` differs"),
        ("postgres://db/a?port=7", "`port=` differs"),
        ("postgres://ada@db/a?user=bob", "`user=` differs"),
        ("postgres://ada:hunter2@db/a?password=hunter22", "`password=` differs"),
        ("postgres://ada:hunter2@db/my@games", "two ways"),
        ("postgres://ada:123/hunter2@db/a", "two ways"),
        ("postgres://db?user=ada@azure", "two ways"),
        ("postgres://ada:hunter2/x", "not understood"),
        ("postgres://ada:hunter2@db/x?sslmode", "not understood"),
        ("postgres://ada:hunter2@db:99999/x", "from 1 to 65535"),
        ("postgres:///x?host=a,b,c&port=1,2&password=hunter2", "one port or one each"),
        ("postgres://ada:hunter2@,b/x", "name each of its hosts"),
        ("postgres://ada:hunter2%ff@db/x", "% escape"),
        ("postgres://ada:hunter2@db/x%00y", "% escape"),
        ("postgres://ada:hunter2@db/x?sslmode=hunter2", "must be one of"),
        ("postgres://ada:hunter2@db/x?connect_timeout=hunter2", "number of seconds"),
        ("postgres://db/x?hostaddr=127.0.0.1&sslmode=verify-full", "`hostaddr=`"),
        ("postgres://ada:hunter2@db/x?service=missing", "`missing` is not in"),
        ("host=db password='hunter2", "not understood"),
        ("hunter2", "not understood"),
        ("sqlite:///games.db?timeout=5", "takes no parameters"),
    ],
)
def test_a_bad_or_ambiguous_url_is_refused_without_being_quoted(url, cause):
    with pytest.raises(CannotRun, match=cause) as refused:
        parse_address(url)
    assert "hunter2" not in str(refused.value)


def test_an_empty_name_does_not_fall_back_on_a_variable(monkeypatch):
    monkeypatch.setenv("PGDATABASE", "other")
    with pytest.raises(CannotRun, match="`dbname=` is empty, but PGDATABASE is set"):
        parse_address("postgres://db?dbname=")


def test_each_ignored_parameter_is_warned_of_and_documented():
    page = (ROOT / "docs/databases.md").read_text()
    for name in IGNORED:
        address = parse_address(f"postgres://db/x?{name}=hunter2")
        assert address.parameters == {"dbname": "x"}
        assert address.warnings == (
            f"the database URL's `{name}=` is not supported and is ignored",
        )
        assert f"`{name}`" in page
