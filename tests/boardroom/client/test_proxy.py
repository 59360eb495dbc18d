"""The environment's proxies and certificates."""

import asyncio
import os
from contextlib import suppress

import pytest

from boardroom.client import BadAnswer, Client, ClientError
from boardroom.client.proxy import proxy_for

PROXY = "http://proxy.test:3128"


@pytest.fixture
def variables(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda **values: [monkeypatch.setenv(name, value) for name, value in values.items()]


@pytest.mark.parametrize(
    ("server", "exceptions", "is_direct"),
    [
        ("http://games.test", "", False),
        ("http://games.test", "fd00::/8,10.0.0.0/8,[,::", False),
        ("http://[fd00::1]:8000", "fd00::/8", True),
        ("http://[fd00::1]:8000", "[fd00::1]:8000", True),
        ("http://10.1.2.3", "a.test, 10.0.0.0/8", True),
        ("https://eu.games.test", ".Games.test", True),
        ("https://eu.games.test", "*.games.test", True),
        ("https://wargames.test", "games.test", False),
        ("https://games.test", "games.test:443", True),
        ("https://games.test", "games.test:8443", False),
        ("https://games.test", "*", True),
    ],
)
def test_no_proxy_takes_networks_domains_and_ports(variables, server, exceptions, is_direct):
    variables(ALL_PROXY="proxy.test:3128/", NO_PROXY=exceptions)
    assert proxy_for(server) == (None if is_direct else PROXY)


async def both_ways(client):
    """The errors of an HTTP request and of a socket."""
    with pytest.raises(ClientError) as over_http:
        await client.check_health()
    with pytest.raises(ClientError) as over_the_socket:
        async with client.socket():
            pass
    return [over_http.value, over_the_socket.value]


@pytest.mark.parametrize(
    ("name", "value", "code"),
    [
        ("ALL_PROXY", "socks5://ada:hunter2@127.0.0.1:1", "bad_proxy"),
        ("HTTPS_PROXY", "ftp://ada:hunter2@127.0.0.1:1", "bad_proxy"),
        ("HTTPS_PROXY", "127.0.0.1:hunter2", "bad_proxy"),
        ("SSL_CERT_FILE", "/no/such/file", "bad_certificates"),
        ("SSL_CERT_FILE", __file__, "bad_certificates"),
    ],
)
async def test_a_setting_that_cannot_work_is_a_lasting_error(variables, name, value, code):
    variables(**{name: value})
    async with Client("https://games.test") as client:
        for error in await both_ways(client):
            assert (error.code, error.transient, "hunter2" in str(error)) == (code, False, False)


@pytest.fixture
async def forward_proxy(variables, shared_server):
    """A proxy that takes every host to be the test's server, and refuses tunnels to port 443."""
    asked, tasks = [], []

    async def pipe(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        tasks.append(asyncio.current_task())
        head = await reader.readuntil(b"\r\n\r\n")
        asked.append(head.partition(b" HTTP/")[0].decode())
        if asked[-1].endswith(":443"):
            writer.write(b"HTTP/1.1 407 Log in\r\ncontent-length: 0\r\n\r\n")
            return writer.close()
        answers, upstream = await asyncio.open_connection("127.0.0.1", shared_server("sqlite").port)
        if head.startswith(b"CONNECT"):
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            upstream.write(head.replace(b"http://games.test", b"", 1))
        return await asyncio.gather(pipe(reader, upstream), pipe(answers, writer))

    shared_server("sqlite")
    async with await asyncio.start_server(serve, "127.0.0.1", 0) as listener:
        place = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        variables(HTTP_PROXY=place, HTTPS_PROXY=place, NO_PROXY="fd00::/8")
        yield asked
        await asyncio.gather(*tasks)


async def test_http_and_the_socket_go_through_the_same_proxy(forward_proxy):
    async with Client("http://games.test") as client:
        await client.check_health()
        async with client.socket() as socket:
            assert socket.hello.player is None
    assert forward_proxy == ["GET http://games.test/healthz", "CONNECT games.test:80"]


async def test_a_proxy_that_refuses_the_tunnel_is_not_asked_for_ever(forward_proxy):
    async with Client("https://games.test") as client:
        for error in await both_ways(client):
            assert (type(error), error.status, error.transient) == (BadAnswer, 407, False)
