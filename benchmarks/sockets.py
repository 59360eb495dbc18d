"""What idle sockets cost one process, while games go on."""

import asyncio
import secrets
import time
from hashlib import sha256
from statistics import median, quantiles

import typer
from websockets.asyncio.client import ClientConnection

from benchmarks.rig import cpu_seconds, figures, resident_kib, serving
from benchmarks.tables import latencies, open_socket
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.servers import Server

IDLE_SECONDS = 25
"""Long enough for every socket to be pinged."""


def enrol(cluster: Cluster, url: str, count: int) -> list[str]:
    """Tokens of new players, made in SQL so that signing up leaves no spare memory behind."""
    tokens = [secrets.token_hex() for _ in range(count)]
    rows = ",".join(f"('{sha256(token.encode()).hexdigest()}')" for token in tokens)
    cluster.sql(
        url,
        f"""CREATE TEMP TABLE new (hash) AS VALUES {rows};
        INSERT INTO players (id, name, kind, standing, created_at, rated_games, games_played,
            games_won) SELECT left(hash, 16), 'idle', 'human', 'active', 0, 0, 0, 0 FROM new;
        INSERT INTO tokens SELECT hash, left(hash, 16), 0 FROM new; ANALYZE""",
    )
    return tokens


async def measure(server: Server, tokens: list[str]) -> None:
    alone = await latencies([server])
    before, sockets = resident_kib(server), list[ClientConnection]()
    for first in range(0, len(tokens), 100):
        opening = (open_socket(server, token) for token in tokens[first : first + 100])
        sockets += await asyncio.gather(*opening)

    cpu, began = cpu_seconds(server.process.pid), time.perf_counter()
    await asyncio.sleep(IDLE_SECONDS)
    share = (cpu_seconds(server.process.pid) - cpu) / (time.perf_counter() - began)
    crowded = await latencies([server], games=12)
    each = (resident_kib(server) - before) / len(tokens)
    print(f"{figures(server, 'sockets')['']:.0f} idle sockets, each with a player of its own")
    print(f"{each:.1f} KiB each, on {before / 1024:.0f} MiB; {share:.1%} of a core in all")
    print(
        f"a move beside them: {median(crowded):.1f} ms (p99 {quantiles(crowded, n=100)[98]:.1f}),"
        f" {median(crowded) / median(alone):.2f}x the median without them"
    )
    for socket in sockets:
        socket.transport.abort()


def main(sockets: int = 10_000) -> None:
    with scratch_cluster() as cluster, serving(cluster.new_database()) as server:
        asyncio.run(measure(server, enrol(cluster, server.database_url, sockets)))


if __name__ == "__main__":
    typer.run(main)
