"""Where the database is, from a URL as hosts hand it out.

A Postgres URL means what it means to libpq. One that could be read in two ways is refused.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from app.db import url_parameters
from boardroom.errors import CannotRun

_FORMS = "use postgresql://USER:PASSWORD@HOST:PORT/NAME or sqlite:///PATH"
_SCHEME = re.compile(r"(?:jdbc:)?postgres(?:ql)?(?:\+\w+)?://", re.I)
_HOST = re.compile(r"(?:\[([^]]+)\]|([^][:@/?,]*))(?::([0-9]*))?")
_AFTER_LOGIN = re.compile(
    rf"(?P<hosts>{_HOST.pattern}(?:,{_HOST.pattern})*)"
    r"(?:/(?P<dbname>[^?]*))?(?:\?(?P<query>(?:[\w.%]+=[^&]*(?:&|$))*))?"
)
_KEYWORD = re.compile(r"([\w.]+)\s*=\s*+(?:'((?:\\.|[^\\'])*)'|((?:\\.|[^\\'\s])++|$))\s*")


class Host(NamedTuple):
    name: str | None
    """None is this machine, by Postgres's usual socket."""
    port: int | None

    def __str__(self) -> str:
        name = f"[{self.name}]" if ":" in (self.name or "") else self.name or ""
        return f"{name}:{self.port}" if self.port else name


@dataclass(frozen=True, slots=True)
class Postgres:
    hosts: tuple[Host, ...]
    parameters: dict[str, str] = field(repr=False)
    """By libpq's names, with the user, the password and `dbname`. Others are session settings."""
    connect_seconds: float | None = None
    warnings: tuple[str, ...] = ()
    direct: "Postgres | None" = None
    """The same database without a pooler, if this address has one in transaction mode."""

    @property
    def label(self) -> str:
        """Safe to print."""
        place = f"{','.join(map(str, self.hosts))}/{self.parameters.get('dbname', '')}"
        return f"Postgres at {place.removesuffix('/') or 'its default address'}"


@dataclass(frozen=True, slots=True)
class Sqlite:
    path: Path
    warnings: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"the SQLite file {self.path}"


Address = Postgres | Sqlite


def parse_address(url: str, direct_url: str | None = None) -> Address:
    address = _parse(url)
    if not direct_url:
        return address
    try:
        direct = _parse(direct_url)
    except CannotRun as error:
        raise CannotRun(f"BOARDROOM_DATABASE_DIRECT_URL: {error}") from None
    if isinstance(address, Sqlite) or isinstance(direct, Sqlite):
        raise CannotRun("with BOARDROOM_DATABASE_DIRECT_URL, both URLs must be Postgres's")
    warnings = tuple(dict.fromkeys(address.warnings + direct.warnings))
    return replace(address, direct=direct, warnings=warnings)


def _parse(url: str) -> Address:
    url = url.strip()
    if not re.match(r"\w+\s*=", url):
        url = url.strip("\"'")
    if sqlite := re.fullmatch(r"sqlite(?:\+\w+)?://(?:/(.*))?", url, re.I):
        if sqlite[1] in (None, "", ":memory:"):
            raise CannotRun("a database in memory would lose games; use sqlite:///PATH")
        if "?" in sqlite[1]:
            raise CannotRun("the database URL has a `?`, but a SQLite file takes no parameters")
        return Sqlite(Path(sqlite[1]).expanduser().absolute())
    scheme = _SCHEME.match(url)
    given = _from_url(url[scheme.end() :]) if scheme else _from_keywords(url)
    parameters = url_parameters.resolve(given)
    hosts = _hosts(parameters.pop("host", ""), parameters.pop("port", ""))
    seconds = max(0, float(parameters.pop("connect_timeout", 0))) or None
    return Postgres(hosts, parameters, seconds, url_parameters.warnings(given))


def _from_url(rest: str) -> dict[str, str]:
    login, place = _split_login(rest)
    user, _, password = login.partition(":")
    names, ports = zip(*map(_split_host, place["hosts"].split(",")), strict=True)
    parts = {"user": user, "password": password, "dbname": place["dbname"]}
    parts |= {"host": ",".join(names), "port": ",".join(ports)}
    given = {key: _decode(value) for key, value in parts.items() if value}
    pairs = (pair.partition("=") for pair in (place["query"] or "").split("&") if pair)
    query = {_decode(key): _decode(value) for key, _, value in pairs}
    # libpq lets the query win, and other drivers do not. A host with no port stands for 5432.
    ahead = ({"port": "5432"} if "host" in given else {}) | given
    for key in sorted(query.keys() & ahead.keys()):
        if query[key] != ahead[key]:
            raise CannotRun(
                f"the database URL's `{key}=` differs from what stands before the `?`;"
                " give it in one place"
            )
    return given | query


def _split_login(rest: str) -> tuple[str, re.Match[str]]:
    """A password may hold an unescaped @, /, ? or #, as long as only one @ can be its end."""
    readings = []
    for start in (0, *(at.end() for at in re.finditer("@", rest))):
        login, place = rest[:start].removesuffix("@"), _AFTER_LOGIN.fullmatch(rest, start)
        if place and "/" not in login.partition(":")[0]:
            readings.append((login, place))
            if place["dbname"] is not None and "@" not in place["dbname"]:
                break  # Any later @ is in the query.
    if not readings:
        raise CannotRun(f"the database URL's query, host or port is not understood; {_FORMS}")
    if len(readings) > 1:
        raise CannotRun(
            "the database URL can be read in two ways; within its password, name or query,"
            " write @ as %40 and / as %2F"
        )
    return readings[0]


def _decode(text: str) -> str:
    decoded = unquote(text)
    if "\0" in decoded or "\N{REPLACEMENT CHARACTER}" in decoded:
        raise CannotRun("the database URL has a % escape that is not UTF-8 text; write % as %25")
    return decoded


def _from_keywords(text: str) -> dict[str, str]:
    """libpq's other form: `host=db password='a b'`."""
    given, at = {}, 0
    while pair := _KEYWORD.match(text, at):
        given[pair[1]], at = re.sub(r"\\(.)", r"\1", pair[2] or pair[3] or ""), pair.end()
    if at < len(text) or not given.keys() & {"host", "hostaddr", "dbname", "service"}:
        raise CannotRun(f"the database URL is not understood; {_FORMS}")
    return given


def _split_host(text: str) -> tuple[str, str]:
    """A host's name and port. A socket's folder and a bare IPv6 address are all name."""
    parts = _HOST.fullmatch(text)
    return (parts[1] or parts[2], parts[3] or "") if parts else (text, "")


def _hosts(names: str, ports: str) -> tuple[Host, ...]:
    listed, numbers = names.split(","), ports.split(",")
    numbers *= len(listed) if len(numbers) == 1 else 1
    if len(listed) != len(numbers) or (len(listed) > 1 and not all(listed)):
        raise CannotRun("the database URL must name each of its hosts, with one port or one each")
    hosts = []
    for text, number in zip(listed, numbers, strict=True):
        name, own_port = _split_host(text)
        # In a list that has ports, an empty one is 5432 whatever PGPORT says.
        port = own_port or number or ("5432" if ports else "")
        if port and not (re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) < 2**16):
            raise CannotRun("the database URL's port, or PGPORT, must be from 1 to 65535")
        hosts.append(Host(name or None, int(port) if port else None))
    return tuple(hosts)
