"""One request, to receivers that answer in every way."""

import asyncio
import socket
import ssl
import subprocess
from base64 import b64encode

import pytest
from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

from app.webhooks.sender import Reply, Sender
from app.webhooks.signing import new_secret
from app.webhooks.store import Receiver
from tests.app.webhooks.receivers import hang

SECRET, BODY = new_secret(), '{"subject":"zoë 🎲"}'.encode()


@pytest.fixture
async def send():
    senders = {}

    def post(url, seconds=30):
        sender = senders.setdefault(seconds, Sender(seconds))
        return sender.send(Receiver(url, url, SECRET, (), 0, 0), "msg_1", BODY)

    yield post
    for sender in senders.values():
        await sender.close()


@pytest.fixture
async def raw():
    """Start a server that writes these bytes to whoever connects, and then hangs up or waits."""
    servers = []

    async def start(data, *, hang_up=True):
        async def answer(reader, writer):
            try:
                await reader.read(1)
                writer.write(data)
                await (writer.drain() if hang_up else reader.read())
            finally:
                writer.close()

        servers.append(await asyncio.start_server(answer, "127.0.0.1", 0))
        return f"127.0.0.1:{servers[-1].sockets[0].getsockname()[1]}"

    yield start
    for server in servers:
        server.close()


async def test_the_signature_fits_only_its_own_body_and_secret(send, listen):
    receiver = await listen()
    assert await send(receiver.url) == Reply(204, None)
    ((headers, body, _),) = receiver.requests
    assert Webhook(SECRET).verify(body, headers) == {"subject": "zoë 🎲"}
    for secret, text in ((new_secret(), body), (SECRET, body + b" ")):
        with pytest.raises(WebhookVerificationError):
            Webhook(secret).verify(text, headers)


async def test_a_redirect_is_a_failure_and_is_not_followed(send, listen):
    elsewhere = await listen()

    async def redirect(_):
        return web.Response(status=307, headers={"Location": elsewhere.url})

    status, error, _ = await send((await listen(redirect)).url)
    assert (status, "not followed" in error, elsewhere.requests) == (307, True, [])


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("ada:p%40ss", "ada:p@ss"),
        ("zoë:5€", "zoë:5€"),
        ("ada:5%E2%82%AC", "ada:5€"),
        ("ada", "ada:"),
    ],
)
async def test_a_login_in_the_url_is_sent_as_basic_authentication(send, listen, given, sent):
    receiver = await listen()
    await send(receiver.url.replace("//", f"//{given}@"))
    header = receiver.requests[0].headers["Authorization"]
    assert header == f"Basic {b64encode(sent.encode()).decode()}"


async def test_a_url_goes_out_as_it_was_given(send, listen):
    receiver = await listen()
    origin = receiver.url.replace("127.0.0.1", "LocalHost").removesuffix("/")
    targets = ["/a%2Fb/%7e/../c//d;e?sig=a%2Fb%3d%3D&x=%41+[1]&&y?", "/100%"]
    for target in (*targets, "", "?a=b", "/é?€#fragment"):
        assert await send(origin + target) == Reply(204, None)
    escaped = ["/", "/?a=b", "/%C3%A9?%E2%82%AC"]
    assert [request.target for request in receiver.requests] == targets + escaped


async def test_each_failure_names_its_cause(send, listen, raw):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        refused = await send(f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert refused == Reply(None, "could not connect: Connection refused")
    assert await send((await listen(hang)).url, 0.2) == Reply(None, "no answer within 0.2 s")
    for scheme, data, cause in (
        ("http", b"", "closed the connection"),
        ("http", b"SSH-2.0\r\n\r\n", "not HTTP"),
        ("http", b"HTTP/1.1 503 No\r\n\r\n", "answered 503"),
        ("http", b"HTTP/1.1 500 No\r\nnot a header\r\n\r\nHTTP/1.1 200 OK\r\n", "answered 500"),
        ("https", b"HTTP/1.1 400 No\r\n\r\n", "TLS failed"),
    ):
        assert cause in (await send(f"{scheme}://{await raw(data)}")).error


async def test_a_name_that_is_not_found_is_named_as_the_cause(send, monkeypatch):
    def no_such_name(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", no_such_name)
    assert await send("http://localhost:1") == Reply(None, "its host name could not be looked up")


@pytest.fixture
def self_signed(tmp_path):
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run(request.split(), cwd=tmp_path, capture_output=True, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    return context


async def test_nothing_is_sent_to_a_receiver_whose_certificate_is_not_trusted(send, self_signed):
    callers = []
    async with await asyncio.start_server(
        lambda *streams: callers.append(streams), "127.0.0.1", 0, ssl=self_signed
    ) as server:
        reply = await send(f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    assert ("certificate is not trusted" in reply.error, callers) == (True, [])


@pytest.mark.parametrize(
    ("answer", "hang_up"),
    [
        (b"HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\nand so on", False),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n", False),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\ncut", True),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nlonger than it said", True),
        (b"HTTP/1.1 200 OK\r\nContent-Length: many\r\n\r\n", True),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nno chunk\r\n", True),
        (b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 2\r\n\r\nok", True),
        (b"HTTP/1.1 200 OK\r\nSet-Cookie: " + b"x" * 20_000 + b"\r\n\r\n", True),
        (b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nnot a header\r\n\r\n", True),
        (b"HTTP/1.1 200 OK\r\n", True),
        (b"HTTP/1.1 200 OK\r\n", False),
    ],
    ids=range(11),
)
async def test_a_2xx_is_a_success_whatever_follows_it(send, raw, answer, hang_up):
    url = f"http://{await raw(answer, hang_up=hang_up)}"
    assert await send(url, 30 if hang_up else 2) == Reply(200, None)


async def test_an_earlier_answer_on_the_same_connection_is_not_taken_for_this_ones(send):
    async def answer_once(reader, writer):
        await reader.readuntil(BODY)
        writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
        await reader.readuntil(BODY)
        writer.close()

    async with await asyncio.start_server(answer_once, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        assert [(await send(url)).status for _ in range(2)] == [204, None]
