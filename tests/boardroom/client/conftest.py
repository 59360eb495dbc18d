"""Clients, proxies and bot processes to point at a server."""

import asyncio
import signal
from contextlib import AsyncExitStack, suppress

import pytest

from boardroom.client import Client, backoff
from tests.boardroom.client.processes import Process
from tests.boardroom.client.proxies import Proxy
from tests.support.servers import BOARDROOM, environment


@pytest.fixture
def server(server_on):
    return server_on("sqlite")


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(backoff, "FIRST_SECONDS", 0.02)
    monkeypatch.setattr(backoff, "MOST_SECONDS", 0.3)


@pytest.fixture
async def exits():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def client_of(exits):
    """Make a client that is closed after the test."""

    def make(*arguments, **options):
        exits.push_async_exit(client := Client(*arguments, **options))
        return client

    return make


@pytest.fixture
def guest(client_of):
    """Sign up at a server or a proxy. The client also has the player's `id`."""

    async def sign_up(where, name="ada", **options):
        client = client_of(where.url, **options)
        client.id = (await client.sign_up(name)).id
        return client

    return sign_up


@pytest.fixture
def proxy_to(exits):
    async def start(server, prefix="", tls=None):
        proxy = await Proxy(server, prefix).start(tls)
        exits.push_async_callback(proxy.stop)
        return proxy

    return start


@pytest.fixture
async def proxy(proxy_to, server):
    return await proxy_to(server)


@pytest.fixture
def background(exits):
    """Run a coroutine as a task that does not outlive the test."""

    async def stop(task):
        task.cancel()
        await asyncio.wait([task])

    def start(coroutine):
        task = asyncio.create_task(asyncio.wait_for(coroutine, 240))
        exits.push_async_callback(stop, task)
        return task

    return start


@pytest.fixture
def launch(exits, tmp_path):
    """Start a program, whose home for tokens is the test's folder."""

    async def stop(process):
        with suppress(ProcessLookupError):
            process.signal(signal.SIGKILL)
        await process.ended()

    async def start(*command, **options):
        variables = environment() | {"XDG_STATE_HOME": str(tmp_path / "state")}
        process = await Process.start(command, env=variables, **options)
        exits.push_async_callback(stop, process)
        return process

    return start


@pytest.fixture
def run_bot(launch):
    """Start `boardroom bot`."""
    return lambda bot, url, *more: launch(BOARDROOM, "bot", bot, "--url", url, *more)
