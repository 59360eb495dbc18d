"""Where the database is, from a URL as hosts hand it out."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

import sqlalchemy as sa

from boardroom.errors import CannotRun

_FORMS = "use postgresql://USER:PASSWORD@HOST:PORT/NAME or sqlite:///PATH"
# The password runs to the last @, so that one with an unescaped @, / or # in it still works.
_POSTGRES = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(?:([^:/@]*)(?::(.*))?@)?([^@]*)", re.I)
_ONLY_FOR_LIBPQ = ("channel_binding", "connect_timeout", "gssencmode", "keepalives")


@dataclass(frozen=True, slots=True)
class Postgres:
    dsn: str = field(repr=False)
    label: str
    """Safe to print."""


@dataclass(frozen=True, slots=True)
class Sqlite:
    path: Path

    @property
    def label(self) -> str:
        return f"the SQLite file {self.path}"


Address = Postgres | Sqlite


def parse_address(url: str) -> Address:
    url = url.strip().strip("\"'")
    if sqlite := re.fullmatch(r"sqlite(?:\+\w+)?://(?:/(.*))?", url, re.I):
        if sqlite[1] in (None, "", ":memory:"):
            raise CannotRun("a database in memory would lose games; use sqlite:///PATH")
        return Sqlite(Path(sqlite[1]).expanduser().absolute())
    if not (postgres := _POSTGRES.fullmatch(url)):
        raise CannotRun(f"the database URL is not understood; {_FORMS}")
    user, password, rest = postgres.groups()
    try:
        place = sa.make_url(f"postgresql://{rest}")
    except (sa.exc.ArgumentError, ValueError):
        raise CannotRun(f"the database URL's host or port is not understood; {_FORMS}") from None
    query = {
        "sslmode" if key == "ssl" else key: value
        for key, value in place.query.items()
        if not key.startswith(_ONLY_FOR_LIBPQ)
    }
    login = ":".join(quote(unquote(part), safe="") for part in (user, password) if part is not None)
    dsn = str(place.set(query=query)).replace("://", f"://{login}@" if login else "://", 1)
    return Postgres(dsn, f"Postgres at {rest.partition('?')[0]}")
