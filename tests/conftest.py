"""Databases, servers and callers for every test that needs them."""

from contextlib import AsyncExitStack, ExitStack

import httpx
import pytest
from hypothesis import settings

from tests.support import postgres
from tests.support.callers import Caller
from tests.support.mail import MailServer
from tests.support.servers import Server, shared
from tests.support.transport import http_client

DATABASES = ["sqlite", "postgres"]
_OWN_PROCESSES = {
    "browser",
    "cluster",
    "database_url",
    "own_cluster",
    "replicas",
    "serve",
    "source",
}
# These start processes without those fixtures, or play many whole games.
_SLOW = (
    "tests/app/cli/",
    "tests/app/games/test_history.py",
    "tests/app/games/test_whole_games.py",
    "tests/app/presence/test_absences.py",
    "tests/boardroom/arena/test_pool.py",
    "tests/boardroom/arena/test_referee.py",
    "tests/boardroom/cli/",
    "tests/boardroom/client/runner/",
    "tests/boardroom/client/test_docs.py",
    "tests/boardroom/rl/",
    "tests/boardroom/test_name_clashes.py",
    "tests/faults/",
    "tests/journeys/",
    "tests/released/",
    "tests/sdk_js/",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as failed.")
    parser.addoption("--quick", action="store_true", help="Leave out the slow tests.")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=[item for item in items if not _is_quick(item)])
        items[:] = filter(_is_quick, items)


def _is_quick(item):
    """A test that starts no process of its own. It may use the shared server on SQLite."""
    return not (
        item.nodeid.startswith(_SLOW)
        or item.get_closest_marker("own_server")
        or _takes_postgres(item)
        or _OWN_PROCESSES.intersection(item.fixturenames)
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    excused = item.get_closest_marker("needs_history")
    if report.skipped and item.config.getoption("--no-skips") and not excused:
        report.outcome = "failed"
    return report


def pytest_runtest_setup(item):
    """A test that is given "postgres" as a parameter is skipped before it starts anything."""
    if _takes_postgres(item):
        _need_postgres()


def _takes_postgres(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return any(isinstance(each, str) and each == "postgres" for each in parameters)


def _need_postgres():
    if postgres.programs() is None:
        pytest.skip("Postgres is not installed")


def _cluster():
    _need_postgres()
    return postgres.scratch_cluster()


@pytest.fixture(scope="session")
def cluster():
    """A Postgres that many tests share."""
    with _cluster() as running:
        yield running


@pytest.fixture
def own_cluster():
    """A Postgres that this test may crash or freeze."""
    with _cluster() as running:
        yield running


def _new_database(kind, request, folder):
    if kind == "sqlite":
        return f"sqlite:///{folder}/test.db"
    return request.getfixturevalue("cluster").new_database()


@pytest.fixture(params=DATABASES)
def database_url(request, tmp_path):
    """An empty database, of each kind in turn."""
    return _new_database(request.param, request, tmp_path)


@pytest.fixture
def serve(request, tmp_path):
    """Start a server for this test alone, on SQLite unless given a URL.

    The test fails if it logs an error, other than those that the mark `logs_errors` names.
    """
    is_journey, servers = request.node.get_closest_marker("journey"), []
    with ExitStack() as exits:

        def start(database_url=f"sqlite:///{tmp_path}/test.db", *, wait=True, **settings):
            defaults = {"rate_limits": "", "metrics_token": ""} if is_journey else {}
            servers.append(server := Server(tmp_path, database_url, **defaults | settings).launch())
            exits.callback(server.kill)
            return server.wait_until_ready() if wait else server

        yield start

    expected = [text for mark in request.node.iter_markers("logs_errors") for text in mark.args]
    errors = [line for server in servers for line in server.errors]
    assert [line for line in errors if not any(text in line for text in expected)] == []
    if is_journey:
        answers = [line for server in servers for line in server.logged("request")]
        turned_away = [line for line in answers if line["status"] in (429, 503)]
        assert [line for line in turned_away if line["route"] != "/readyz"] == []


@pytest.fixture
async def idle_smtp():
    """A mail server that has yet to be started."""
    server = MailServer()
    yield server
    await server.stop()


@pytest.fixture
async def smtp(idle_smtp):
    return await idle_smtp.start()


@pytest.fixture(scope="session")
def shared_server(request, tmp_path_factory):
    """Get a server that many tests share, by kind of database. Postgres has replicas 0 and 1."""
    running = {}

    def get(kind, replica=0):
        if (kind, replica) not in running:
            folder = tmp_path_factory.mktemp(kind)
            url = get(kind).database_url if replica else _new_database(kind, request, folder)
            running[kind, replica] = exits.enter_context(shared(Server(folder, url)))
        return running[kind, replica]

    if postgres.programs():
        request.getfixturevalue("cluster")  # So that it is stopped after the servers.
    with ExitStack() as exits:
        yield get


@pytest.fixture
def server_on(request, shared_server, tmp_path):
    """Get the shared server on a kind of database, or a new one for a test marked `own_server`."""
    if request.node.get_closest_marker("own_server"):
        serve = request.getfixturevalue("serve")
        return lambda kind: serve(_new_database(kind, request, tmp_path))
    return shared_server


@pytest.fixture(params=DATABASES)
def server(request, server_on):
    """A server on each kind of database in turn."""
    return server_on(request.param)


@pytest.fixture
def replicas(shared_server):
    """Two shared servers on one Postgres."""
    return shared_server("postgres"), shared_server("postgres", 1)


@pytest.fixture
async def visit(request):
    """Make a caller without a token, for any server."""
    limits = httpx.Limits(max_connections=None, keepalive_expiry=2)
    patient = not any(map(request.node.get_closest_marker, ("impatient", "journey")))
    async with http_client(limits, patient=patient) as http, AsyncExitStack() as exits:
        yield lambda server: Caller(http, exits, server)


@pytest.fixture
def visitor(visit, server):
    """A caller without a token, at the shared server."""
    return visit(server)
