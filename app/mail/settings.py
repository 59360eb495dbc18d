"""The settings for mail, checked. No error repeats the SMTP URL, which holds a password."""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.policy import default as default_policy
from typing import Literal
from urllib.parse import SplitResult, unquote, urlsplit

from app.runtime.clock import Millis, millis
from app.settings import Settings
from boardroom.errors import CannotRun

Tls = Literal["implicit", "starttls", "if_offered", "none"]

_PORTS = {"smtp": 587, "smtps": 465}
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*\.?|[0-9a-f:.]+")


@dataclass(frozen=True, slots=True)
class MailServer:
    host: str
    port: int
    tls: Tls
    username: str | None = None
    password: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class MailSettings:
    server: MailServer
    sender: Address
    public_url: str
    """With no slash at its end."""
    turn_delay: Millis


def mail_settings(settings: Settings) -> MailSettings | None:
    """None if the site sends no mail."""
    if settings.smtp_url is None:
        return None
    server = _server(settings.smtp_url)
    if not settings.mail_from:
        raise CannotRun("BOARDROOM_SMTP_URL needs BOARDROOM_MAIL_FROM, the address to send from")
    if not settings.public_url:
        raise CannotRun(
            "BOARDROOM_SMTP_URL needs BOARDROOM_PUBLIC_URL, which links will begin with"
        )
    sender, public_url = _sender(settings.mail_from), _public_url(settings.public_url)
    return MailSettings(server, sender, public_url, millis(settings.turn_mail_seconds))


def _server(text: str) -> MailServer:
    url = _split(text, *_PORTS)
    if url is None or url.path.strip("/") or url.fragment or url.query not in ("", "starttls=off"):
        raise CannotRun(
            "BOARDROOM_SMTP_URL: must be like smtp://USER:PASSWORD@HOST:587 or smtps://…;"
            " write any /, ?, # or % in the password as %2F, %3F, %23 or %25"
        )
    if bool(url.username) != bool(url.password):
        raise CannotRun("BOARDROOM_SMTP_URL: give both a user and a password, or neither")
    assert url.hostname
    tls: Tls = "if_offered" if _is_loopback(url.hostname) else "starttls"
    if url.scheme == "smtps":
        tls = "implicit"
    if url.query:
        if tls != "if_offered":
            raise CannotRun("BOARDROOM_SMTP_URL: starttls=off is only for smtp:// on loopback")
        tls = "none"
    login = (unquote(part) if part else None for part in (url.username, url.password))
    return MailServer(url.hostname, url.port or _PORTS[url.scheme], tls, *login)


def _sender(text: str) -> Address:
    # The parser raises errors of several kinds, as well as noting defects.
    with suppress(Exception):
        _, header = default_policy.header_store_parse("From", text)
        (address,) = header.addresses
        is_plain = address.addr_spec.isascii() and _HOST.fullmatch(address.domain.lower())
        if address.username and is_plain and not header.defects:
            return Address(address.display_name, address.username, address.domain)
    raise CannotRun(
        'BOARDROOM_MAIL_FROM: must be like games@example.com or "Our club" <games@example.com>'
    )


def _public_url(text: str) -> str:
    url = _split(text, "http", "https")
    if url is None or url.query or url.fragment or url.username or re.search('[^!-~]|[<>"]', text):
        raise CannotRun(
            "BOARDROOM_PUBLIC_URL: must be like https://games.example.com, in ASCII, with no ? or #"
        )
    return url.geturl().rstrip("/")


def _split(text: str, *schemes: str) -> SplitResult | None:
    with suppress(ValueError):
        url = urlsplit(text)
        if url.scheme in schemes and _HOST.fullmatch(url.hostname or "") and url.port != 0:
            return url
    return None


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
