"""How soon clocks and writes work again after an outage."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

import httpx

from benchmarks.rig import serving
from benchmarks.tables import Table, call, four_seat_records, sign_up
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import Server

(RECORD,) = four_seat_records(1)

_COPY = """
CREATE TEMP TABLE copy AS SELECT lpad(to_hex(n), 24, '0') AS id FROM generate_series(1, {games}) n;
INSERT INTO changes SELECT id, seq, at, decided_by, moves_played, seat, move, events, snapshot
    FROM copy, changes;
INSERT INTO games (id, seq, due_at, status, ruleset, visibility, move_seconds, setup)
    SELECT copy.id, seq, due_at, status, ruleset, visibility, move_seconds, setup FROM copy, games;
ANALYZE
"""


def a_new_clock(cluster: Cluster, games: int) -> None:
    with serving(cluster.new_database()) as server:
        Table.seat(server, RECORD, clock={"move_seconds": 24 * 60 * 60})
        cluster.sql(server.database_url, _COPY.format(games=games - 1))
        server.kill()
        time.sleep(3)
        table = Table.seat(server.start(), RECORD, clock={"move_seconds": 2})
        game = call(server, f"/v1/games/{table.id}")
        event = call(server, f"/v1/games/{table.id}/events?after={game['seq']}&wait=50")["events"][
            0
        ]
        late = time.time() - datetime.fromisoformat(game["deadline"]).timestamp()
        print(f"{late:5.2f} s  late: {event['type']}, after a restart with {games} one-day clocks")


def until_it_works(label: str, server: Server, table: Table, number: int) -> None:
    began = time.perf_counter()
    steps: list[Callable[[], object]] = [
        lambda: table.move_over_http(server, number),
        lambda: sign_up(server),
        lambda: call(server, "/readyz"),
    ]
    while steps and time.perf_counter() - began < 60:
        with suppress(httpx.HTTPStatusError):
            steps[0]()
            del steps[0]
        time.sleep(0.02)
    print(f"{time.perf_counter() - began:5.2f} s  to a move, a sign-up and ready, {label}")


def writes(cluster: Cluster) -> None:
    url, admin = cluster.new_database(), cluster.url("postgres")
    name = url.rpartition("/")[2]
    with (
        scratch_cluster(standby_of=cluster) as standby,
        serving(url.replace(f"/{name}", f",127.0.0.1:{standby.port}/{name}")) as server,
    ):
        table = Table.seat(server, RECORD)
        cut = f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
        cluster.sql(admin, f"ALTER DATABASE {name} SET default_transaction_read_only = on; {cut}")
        time.sleep(2)
        cluster.sql(admin, f"ALTER DATABASE {name} RESET ALL")
        until_it_works("after being read-only", server, table, 0)
        cluster.crash()
        cluster.start()
        until_it_works("after a crash", server, table, 1)
        cluster.sql(
            admin, "ALTER SYSTEM SET synchronous_standby_names = '*'; SELECT pg_reload_conf()"
        )
        cluster.sql(url, "CREATE TABLE caught_up ()")  # This waits for the standby.
        with cluster.frozen():
            standby.promote()
            until_it_works("after a standby took over from a frozen primary", server, table, 2)


def main() -> None:
    with scratch_cluster() as cluster:
        a_new_clock(cluster, 5000)
    with scratch_cluster() as cluster:
        writes(cluster)


if __name__ == "__main__":
    main()
