"""Where the database is, from a URL as hosts hand it out."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from app.db import url_parameters
from boardroom.errors import CannotRun

_FORMS = "use postgresql://USER:PASSWORD@HOST:PORT/NAME or sqlite:///PATH"
_SCHEME = re.compile(r"(?:jdbc:)?postgres(?:ql)?(?:\+\w+)?://", re.I)
_HOST = re.compile(r"(?:\[([^]]+)\]|([^:\[\]]*))(?::(\d{0,5}))?")
_KEYWORD = re.compile(r"([\w.]+)\s*=\s*(?:'((?:\\.|[^\\'])*)'|((?:\\.|[^\\'\s])++))\s*")
_QUERY = re.compile(rf"\?(?:[\w.]+=[^&?]*&)*(?:{'|'.join(url_parameters.KNOWN)})=")


class Host(NamedTuple):
    """What is None comes from libpq's variables and defaults."""

    name: str | None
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
        return Sqlite(Path(sqlite[1]).expanduser().absolute())
    warnings: list[str] = []
    scheme = _SCHEME.match(url)
    given = _from_url(url[scheme.end() :], warnings) if scheme else _from_keywords(url)
    parameters = url_parameters.translate(given, warnings)
    hosts = _hosts(parameters.pop("host", ""), parameters.pop("port", ""))
    seconds = url_parameters.seconds(parameters.pop("connect_timeout", "0"))
    return Postgres(hosts, parameters, seconds, tuple(warnings))


def _from_url(rest: str, warnings: list[str]) -> dict[str, str]:
    login, rest = _split_login(rest)
    place, _, query = rest.partition("?")
    hosts, _, name = place.partition("/")
    user, _, password = login.partition(":")
    parts = {"user": user, "password": password, "host": hosts, "dbname": name}
    ahead = {key: unquote(value) for key, value in parts.items() if value}
    given = {"dbname" if key == "database" else key: value for key, value in parse_qsl(query)}
    # libpq lets the query win. Here that would move a running site to another database.
    for key in sorted(given.keys() & {*ahead, *["port"] * bool(hosts)}):
        if given.pop(key) != ahead.get(key):
            warnings.append(f"the database URL's `{key}=` is ignored; give it before the `?`")
    return ahead | given


def _split_login(rest: str) -> tuple[str, str]:
    """The login runs to the last @ before the query, so it may hold an unescaped @, /, ? or #."""
    ends = (query.start() for query in _QUERY.finditer(rest))
    end = next((end for end in ends if _ends_in_a_place(rest[:end])), len(rest))
    login = rest[:end].rpartition("@")[0]
    if "/" in login.partition(":")[0]:  # That @ is in the database's name, or in the query.
        login = rest.partition("/")[0].rpartition("@")[0]
    return login, rest[len(login) :].removeprefix("@")


def _ends_in_a_place(text: str) -> bool:
    hosts = text.rpartition("@")[2].partition("/")[0]
    return all(_HOST.fullmatch(host) for host in hosts.split(","))


def _from_keywords(text: str) -> dict[str, str]:
    """libpq's other form: `host=db password='a b'`."""
    given, at = {}, 0
    while pair := _KEYWORD.match(text, at):
        given[pair[1]], at = re.sub(r"\\(.)", r"\1", pair[2] or pair[3] or ""), pair.end()
    if at < len(text) or not given.keys() & {"host", "hostaddr", "dbname", "service"}:
        raise CannotRun(f"the database URL is not understood; {_FORMS}")
    return {key: value for key, value in given.items() if value}


def _hosts(names: str, ports: str) -> tuple[Host, ...]:
    listed, numbers = names.split(","), ports.split(",")
    numbers *= len(listed) if len(numbers) == 1 else 1
    try:
        return tuple(_host(*pair) for pair in zip(listed, numbers, strict=True))
    except ValueError:
        raise CannotRun(f"the database URL's host or port is not understood; {_FORMS}") from None


def _host(name: str, port: str) -> Host:
    if parts := _HOST.fullmatch(name):
        name, port = parts[1] or parts[2], parts[3] or port
    elif not re.fullmatch(r"/.*|[\da-f]*(:[\da-f.]*){2,}", name, re.I):  # a socket, or IPv6
        raise ValueError
    if port and not 0 < int(port) < 2**16:
        raise ValueError
    return Host(name or None, int(port) if port else None)
