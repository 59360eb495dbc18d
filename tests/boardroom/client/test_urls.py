"""URLs as people type them, and where a token may go."""

import ssl
import subprocess

import pytest

from boardroom.client import BadAnswer, Client, ClientError, Disconnected
from boardroom.client.urls import game_and_invite
from tests.boardroom.client.proxies import page


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("http://localhost:8000/", "http://localhost:8000"),
        ("localhost:8000", "http://localhost:8000"),
        (" <HTTP://LocalHost:8000//>\n", "http://localhost:8000"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("192.168.1.5:8000/", "http://192.168.1.5:8000"),
        ("server:8000", "http://server:8000"),
        ("ws://localhost:8000/v1/ws", "http://localhost:8000"),
        ("wss://example.com/games/v1/ws", "https://example.com/games"),
        ("example.com", "https://example.com"),
        ("example.com:8443/play/", "https://example.com:8443/play"),
        ("example.com:80", "http://example.com"),
        ("https://example.com:443/v1/", "https://example.com"),
        ("http://localhost:8000/docs#/play", "http://localhost:8000"),
        ("https://example.com/play/#/games/0a1b?invite=ff", "https://example.com/play"),
        ("bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_a_server_has_one_spelling(typed, meant):
    assert Client(typed).url == meant
    assert Client(meant).url == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "host"),
        ("http://", "host"),
        ("http:/localhost:8000", "host"),
        ("http//localhost:8000", "host"),
        ("localhost:port", "port"),
        ("localhost:99999", "port"),
        ("localhost:0", "port"),
        ("local host", "host"),
        ("a..b", "host"),
        ("8000", "host"),
        ("ftp://example.com", "must start with"),
        ("https://ada:hunter2@example.com", "password"),
    ],
)
def test_a_bad_url_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ClientError, match=cause) as refusal:
        Client(typed)
    assert refusal.value.code == "bad_url"
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" 0a1b\n", ("0a1b", None)),
        ("0a1b?invite=ff", ("0a1b", "ff")),
        ("https://example.com/games/#/games/0a1b?invite=ff", ("0a1b", "ff")),
        ("http://localhost:8000/v1/games/0a1b/", ("0a1b", None)),
    ],
)
def test_a_game_is_named_by_its_id_or_a_link(typed, meant):
    assert game_and_invite(typed) == meant


async def greeted(client):
    player = await client.sign_up("ada")
    async with client.socket() as socket:
        return socket.hello.player.id == player.id


async def test_a_path_prefix_reaches_both_http_and_the_socket(server, proxy_to, client_of):
    proxy = await proxy_to(server, "/play/acquire")
    assert await greeted(client_of(f"ws://127.0.0.1:{proxy.port}/play/acquire/"))
    with pytest.raises(BadAnswer, match=r"HTTP 404.*is the URL right"):
        await client_of(f"127.0.0.1:{proxy.port}").sign_up("ada")
    with pytest.raises(ClientError, match=f"{server.url}/play says: .*is the URL right"):
        await client_of(f"{server.url}/play").sign_up("ada")


async def test_tls_works_with_a_trusted_certificate_and_no_other(
    server, proxy_to, client_of, tmp_path, monkeypatch
):
    proxy = await proxy_to(server, tls=self_signed(tmp_path))
    with pytest.raises(Disconnected, match="not trusted") as refusal:
        await client_of(proxy.url).sign_up("ada")
    assert not refusal.value.transient
    with pytest.raises(Disconnected, match="not trusted"):
        await client_of(proxy.url, "br_secret").socket().__aenter__()
    assert proxy.requests == []

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    assert await greeted(client_of(proxy.url))


def self_signed(folder):
    key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = f"openssl req -x509 {key} {names} -out cert.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context


async def test_a_redirect_is_reported_and_never_followed(server, proxy_to, guest):
    proxy, elsewhere = await proxy_to(server), await proxy_to(server)
    ada = await guest(proxy)
    proxy.intercept = lambda request: page(307, location=f"{elsewhere.url}{request.path}")
    with pytest.raises(BadAnswer, match=f"redirects to {elsewhere.url};"):
        await ada.get_me()
    proxy.intercept = lambda _: page(307, location=f"ws://127.0.0.1:{elsewhere.port}/v1/ws")
    with pytest.raises(BadAnswer, match="redirects to"):
        await ada.socket().__aenter__()
    assert elsewhere.requests == []


async def test_a_local_server_is_not_reached_through_the_environments_proxy(
    server, proxy, client_of, monkeypatch
):
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert await greeted(client_of(server.url))
    assert proxy.requests == []
