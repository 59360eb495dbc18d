"""Most of these tests wait for jobs, so only those marked for both databases run on both."""

import pytest


@pytest.fixture
def on_sqlite(visit, shared_server):
    return visit(shared_server("sqlite"))


@pytest.fixture
def on_postgres(visit, shared_server):
    return visit(shared_server("postgres"))
