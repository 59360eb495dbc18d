"""Choosing the environment's proxy once, since httpx and websockets would choose differently."""

import ipaddress
from contextlib import suppress
from urllib.request import getproxies

import httpx

from boardroom.client.errors import ClientError
from boardroom.client.urls import is_loopback

_SCHEMES = ("http", "https", "socks5", "socks5h")


def proxy_for(server: str) -> str | None:
    """The URL of the proxy through which both HTTP and the socket reach a server, if any."""
    url, proxies = httpx.URL(server), getproxies()
    exceptions = proxies.get("no", "").replace(",", " ").split()
    if is_loopback(server) or any(_covers(entry.lower(), url) for entry in exceptions):
        return None
    for kind in (url.scheme, "all"):
        if given := proxies.get(kind, "").strip():
            return _checked(given, f"{kind.upper()}_PROXY")
    return None


def needs_socks() -> ClientError:
    detail = (
        "a SOCKS proxy needs `pip install socksio python-socks`; or name the server in NO_PROXY"
    )
    return ClientError("bad_proxy", detail)


def _covers(entry: str, url: httpx.URL) -> bool:
    """Whether an entry of NO_PROXY (`*`, a network, a host or a domain) names a server."""
    with suppress(ValueError):
        network = ipaddress.ip_network(entry.strip("[]"), strict=False)
        return ipaddress.ip_address(url.host) in network
    with suppress(ValueError, httpx.InvalidURL):
        scheme, _, place = entry.rpartition("://")
        named, port = httpx.URL(f"//{place.lstrip('*.')}"), 443 if url.scheme == "https" else 80
        fits = scheme in ("", "all", url.scheme) and named.port in (None, url.port or port)
        return place == "*" or (fits and f".{url.host}".endswith(f".{named.host}"))
    return False


def _checked(given: str, variable: str) -> str:
    """The error does not quote it, since it may hold a password."""
    with suppress(ValueError, httpx.InvalidURL):
        url = httpx.URL(given if "://" in given else f"http://{given}")
        if url.scheme in _SCHEMES and url.host and (url.port or 0) < 2**16:
            login = url.userinfo.decode()
            login += ":" * (bool(login) and ":" not in login) + "@" * bool(login)
            return f"{url.scheme}://{login}{url.netloc.decode()}"
    raise ClientError("bad_proxy", f"{variable} must look like http://HOST:PORT")
