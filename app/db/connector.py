"""Opening connections to Postgres, at whichever of its hosts is the primary now."""

import time
from typing import Any, TypeAlias
from urllib.parse import urlencode
from weakref import WeakSet

import asyncpg

from app.db.faults import CannotConnect
from app.db.url import Host, Postgres
from app.runtime import clock

Connection: TypeAlias = Any
"""asyncpg's, which has no types."""

CONNECT_SECONDS = 3

LIMITS = {
    # A replica that freezes inside a transaction must not keep its locks,
    "idle_in_transaction_session_timeout": "4s",
    # and those who wait for them must not keep their connections.
    "lock_timeout": "1s",
}
_SESSION = {**LIMITS, "default_transaction_isolation": "read committed", "jit": "off"}

_DURABLE = (
    "set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
    " WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, {local}),"
    # A warning is Postgres's only sign that a commit has stopped waiting for a standby.
    " set_config('client_min_messages', 'warning', {local})"
)
"""Makes a commit wait for the disk and any synchronous standby, whatever the role's default."""

POSTGRES_NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"


class Connector:
    def __init__(self, address: Postgres, *, pooled: bool = False) -> None:
        """`pooled` connections may pass through a pooler, so they leave nothing in a session."""
        self._address, self._pooled = address, pooled
        self._first = self._in_use = 0
        """The host to try first: the last that worked, or the one after the last that failed."""
        self._current = WeakSet[Connection]()
        self._retired_at = 0.0
        self.primary_only = False
        """A server must not read from a standby, which may lack a move. A command may."""
        self.unconfirmed_commits = 0
        """Commits that Postgres reported as done, after their wait for a standby was cancelled."""

    async def open(self, name: str = "boardroom", **settings: str) -> Connection:
        hosts, first, errors = self._address.hosts, self._first, []
        for number in (*range(first, len(hosts)), *range(first)):
            try:
                connection = await self._open_at(hosts[number], name, settings)
            except BaseException as error:
                if self._first == number:
                    self._first = (number + 1) % len(hosts)
                if not isinstance(error, Exception):
                    raise
                errors.append(error)
            else:
                if number != self._in_use:
                    self._retire_all()
                self._first = self._in_use = number
                self._current.add(connection)
                return connection
        # Prefer an error from a host that answered, since it says more than a failure to connect.
        raise CannotConnect from min(errors, key=lambda error: isinstance(error, OSError))

    def is_usable(self, connection: Connection) -> bool:
        return connection in self._current and not connection.is_closed()

    def distrust_sessions(self, since: float) -> None:
        """Call this when work that began at `since` found its session silent or read-only, as
        after a failover. Every open session may lead to the same host, so all are replaced."""
        if since > self._retired_at:
            self._retire_all()
            self._first = (self._in_use + 1) % len(self._address.hosts)

    def _retire_all(self) -> None:
        self._current.clear()
        self._retired_at = time.monotonic()

    async def _open_at(self, host: Host, name: str, settings: dict[str, str]) -> Connection:
        address, several = self._address, len(self._address.hosts) > 1
        wanted = address.parameters.get("target_session_attrs")
        if self.primary_only or not wanted:
            alone = "primary" if self.primary_only else "any"
            wanted = "read-write" if several or wanted == "read-write" else alone
        connection = await asyncpg.connect(
            f"postgresql://?{urlencode(address.parameters)}",
            host=host.name,
            port=host.port,
            target_session_attrs=wanted,
            timeout=address.connect_seconds or CONNECT_SECONDS / (2 if several else 1),
            server_settings={"application_name": name},
            statement_cache_size=0 if self._pooled else 100,
        )
        try:
            await self._set_up(connection, settings)
        except BaseException:
            connection.terminate()
            raise
        return connection

    async def _set_up(self, connection: Connection, settings: dict[str, str]) -> None:
        connection.add_log_listener(self._on_warning)
        if not self._pooled:
            await connection.execute(set_all(_SESSION | settings), timeout=CONNECT_SECONDS)
        asked_at = time.monotonic()
        now = await connection.fetchval(f"SELECT {POSTGRES_NOW}", timeout=CONNECT_SECONDS)
        clock.follow(now, asked_at)

    def _on_warning(self, _: Connection, warning: Any) -> None:
        if warning.server_source_function == "SyncRepWaitForLSN":  # Its text may be translated.
            self.unconfirmed_commits += 1


def set_all(settings: dict[str, str], *, local: bool = False) -> str:
    """One statement that makes these settings, and makes commits durable. It holds for the session
    or, if `local`, the transaction."""
    given = [f"set_config('{name}', '{value}', {local})" for name, value in settings.items()]
    return "SELECT " + ", ".join([*given, _DURABLE.format(local=local)])
