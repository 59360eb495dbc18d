"""Servers, games and tournaments, from URLs as people type or paste them."""

import ipaddress
import re
from contextlib import suppress

import httpx

from boardroom.client.errors import ClientError

_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}
# An IPv6 address, or labels joined by dots. A lone number or `http` is a slip for something else.
_HOST = re.compile(r"[0-9a-f.]*:[0-9a-f:.]+|(?!(\d+|https?|wss?)$)([\w-]{1,63}(\.|$))+")
# People copy the address of the API, of its docs or of the web client as often as the server's.
_PAGE = re.compile(r"(/v1(/ws|/(games|tournaments)/[^/]+)?|/docs|/index\.html)$")
_GAME_IN_LINK = re.compile(r".*\bgames?[/=]([\w-]+)")
_TOURNAMENT_IN_LINK = re.compile(r".*\btournaments/([\w-]+)")
_INVITE_IN_LINK = re.compile(r"[?&]invite=([\w-]+)")
_LOCAL_NAMES = (".localhost", ".local", ".internal", ".lan")


def server_url(typed: str) -> str:
    """One spelling for each server: a scheme, a host, any port and prefix, and no final slash."""
    text = typed.strip().strip("<>\"'")
    scheme, found, rest = text.partition("://")
    if not found:
        scheme, rest = "", text
    if found and scheme.lower() not in _SCHEMES:
        raise _bad_url("it must start with http:// or https://")
    try:
        url = httpx.URL(f"//{rest}")
    except (httpx.InvalidURL, ValueError):
        raise _bad_url("its host or port is malformed") from None
    port = 80 if url.port is None else url.port
    if url.userinfo:
        raise _bad_url("it must not hold a username or password")
    if not _HOST.fullmatch(url.raw_host.decode()) or not 0 < port < 2**16:
        raise _bad_url("its host or port is malformed")
    scheme = _SCHEMES[scheme.lower()] if found else _likely_scheme(url)
    prefix = _PAGE.sub("", url.raw_path.decode().partition("?")[0].rstrip("/"))
    return str(httpx.URL(f"{scheme}://{url.netloc.decode()}{prefix}"))


def game_and_invite(typed: str) -> tuple[str, str | None]:
    """From a game's id, or from a link to it."""
    return _id_and_invite(typed, _GAME_IN_LINK)


def tournament_and_invite(typed: str) -> tuple[str, str | None]:
    """From a tournament's id, or from a link to it."""
    return _id_and_invite(typed, _TOURNAMENT_IN_LINK)


def _id_and_invite(typed: str, id_in_link: re.Pattern[str]) -> tuple[str, str | None]:
    text = typed.strip().strip("<>\"'")
    id, invite = id_in_link.match(text), _INVITE_IN_LINK.search(text)
    return id[1] if id else text.partition("?")[0], invite and invite[1]


def socket_url(server: str) -> str:
    return f"ws{server.removeprefix('http')}/v1/ws"


def is_loopback(server: str) -> bool:
    """Whether a server is on this machine. No proxy can reach it, or should get its token."""
    host = httpx.URL(server).host
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host.rpartition(".")[2] == "localhost"


def _likely_scheme(url: httpx.URL) -> str:
    """`https` for a public host, so that no token crosses the internet in the clear unasked."""
    if url.port in (80, 443):
        return "http" if url.port == 80 else "https"
    with suppress(ValueError):
        return "https" if ipaddress.ip_address(url.host).is_global else "http"
    return "http" if "." not in url.host or url.host.endswith(_LOCAL_NAMES) else "https"


def _bad_url(reason: str) -> ClientError:
    # The URL is not repeated, since it may hold a password.
    return ClientError("bad_url", f"the server's URL should be like https://example.com: {reason}")
