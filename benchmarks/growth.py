"""What a move, a read and a page of the lobby cost as the database grows tenfold."""

import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median

import typer

from benchmarks.rig import serving
from benchmarks.tables import Table, call, four_seat_records
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import Server

(RECORD,) = four_seat_records(1)

# Copies of one finished game. One in fifty counts as in play, and each player has 40 games.
_COPY = """
CREATE TEMP TABLE copy AS SELECT n, lpad(to_hex(n), 24, '0') AS id,
    CASE WHEN n % 50 = 0 THEN 'playing' ELSE 'finished' END AS status
    FROM generate_series(1, {games}) AS n;
INSERT INTO games (id, seq, status, ruleset, visibility, setup)
    SELECT copy.id, seq, copy.status, ruleset, visibility, setup FROM copy, games;
INSERT INTO changes SELECT id, seq, at, decided_by, moves_played, seat, move, events, snapshot
    FROM copy, (SELECT * FROM changes ORDER BY seq DESC LIMIT {changes}) AS last ORDER BY id, seq;
INSERT INTO seats SELECT id, lpad(to_hex((n / 40) * 4 + seat), 16, '0'), status, false
    FROM copy, generate_series(0, 3) AS seat;
VACUUM ANALYZE; CHECKPOINT
"""


@dataclass
class Site:
    server: Server
    games: int
    table: Table


def fill(cluster: Cluster, server: Server, games: int, changes: int) -> Site:
    model = Table.seat(server, RECORD)
    for number in range(len(model.moves)):
        model.move_over_http(server, number)
    cluster.sql(server.database_url, _COPY.format(games=games - 1, changes=changes))
    return Site(server, games, model)


def jobs(chance: random.Random) -> dict[str, Callable[[Site, int], object]]:
    def any_game(site: Site) -> str:
        return f"{chance.randrange(1, site.games):024x}"

    def any_player(site: Site) -> str:
        return f"{chance.randrange(site.games // 10):016x}"

    return {
        "a move": lambda site, number: site.table.move_over_http(site.server, number),
        "a read": lambda site, _: call(site.server, f"/v1/games/{any_game(site)}"),
        "the lobby": lambda site, _: call(site.server, "/v1/games?status=playing"),
        "a later page": lambda site, _: call(site.server, f"/v1/games?cursor={any_game(site)}"),
        "a player's games": lambda s, _: call(s.server, f"/v1/games?player={any_player(s)}"),
    }


def main(games: int = 10_000, changes: int = 10, rounds: int = 3) -> None:
    """Each stored game keeps its last so many changes. Requests go to the two servers in turn."""
    to_do = jobs(random.Random(1))
    waits = {name: (list[float](), list[float]()) for name in to_do}
    with scratch_cluster() as cluster, ExitStack() as servers:
        sites = [
            fill(cluster, servers.enter_context(serving(cluster.new_database())), size, changes)
            for size in (games, 10 * games)
        ]
        for _ in range(rounds):
            for site in sites:
                site.table = Table.seat(site.server, RECORD)
            for name, job in to_do.items():
                for number in range(len(RECORD["moves"])):
                    for site, found in zip(sites, waits[name], strict=True):
                        began = time.perf_counter()
                        job(site, number)
                        found.append(1000 * (time.perf_counter() - began))
    for name, (few, many) in waits.items():
        ratio = median(many) / median(few)
        print(f"{name:<17}{median(few):5.1f} ms, then {median(many):5.1f} ms: {ratio:.2f}x")


if __name__ == "__main__":
    typer.run(main)
