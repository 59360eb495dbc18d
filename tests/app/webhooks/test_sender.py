"""One request, to receivers that answer in every way."""

import asyncio
import socket
import ssl
import subprocess
from base64 import b64encode

import pytest
from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

from app.webhooks.sender import REQUESTS_AT_ONCE, Sender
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
    assert await send(receiver.url) == (204, None)
    ((headers, body),) = receiver.requests
    assert Webhook(SECRET).verify(body, headers) == {"subject": "zoë 🎲"}
    for secret, text in ((new_secret(), body), (SECRET, body + b" ")):
        with pytest.raises(WebhookVerificationError):
            Webhook(secret).verify(text, headers)


async def test_a_redirect_is_a_failure_and_is_not_followed(send, listen):
    elsewhere = await listen()

    async def redirect(_):
        return web.Response(status=307, headers={"Location": elsewhere.url})

    status, error = await send((await listen(redirect)).url)
    assert (status, "not followed" in error, elsewhere.requests) == (307, True, [])


async def test_a_password_in_the_url_is_sent_as_basic_authentication(send, listen):
    receiver = await listen()
    await send(receiver.url.replace("//", "//ada:p%40ss@"))
    assert (
        receiver.requests[0].headers["Authorization"] == f"Basic {b64encode(b'ada:p@ss').decode()}"
    )


async def test_each_failure_names_its_cause(send, listen, raw):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        refused = await send(f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert refused == (None, "could not connect: Connection refused")
    assert await send((await listen(hang)).url, 0.2) == (None, "no answer within 0.2 s")
    for scheme, data, cause in (
        ("http", b"", "closed the connection"),
        ("http", b"SSH-2.0\r\n\r\n", "not HTTP"),
        ("http", b"HTTP/1.1 503 No\r\n\r\n", "answered 503"),
        ("https", b"HTTP/1.1 400 No\r\n\r\n", "TLS failed"),
    ):
        assert cause in (await send(f"{scheme}://{await raw(data)}")).error


async def test_a_name_that_is_not_found_is_named_as_the_cause(send, monkeypatch):
    def no_such_name(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", no_such_name)
    assert await send("http://localhost:1") == (None, "its host name could not be looked up")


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


async def test_an_answer_that_never_ends_counts_by_its_status(send, raw):
    head = b"HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\n"
    assert await send(f"http://{await raw(head + b'and so on', hang_up=False)}") == (200, None)


async def test_a_receiver_that_hangs_takes_only_its_own_share_of_connections(send, listen):
    stuck, well = await listen(hang), await listen()
    sending = [asyncio.create_task(send(stuck.url)) for _ in range(3 * REQUESTS_AT_ONCE)]
    await stuck.is_asked(REQUESTS_AT_ONCE)
    assert await send(well.url) == (204, None)
    assert len(stuck.requests) == REQUESTS_AT_ONCE
    for task in sending:
        task.cancel()
    await asyncio.wait(sending)
