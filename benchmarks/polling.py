"""The cost of playing over HTTP alone, beside the baseline: after a move, the other seats read."""

import asyncio
import json
import re
from statistics import median

import typer

from benchmarks.load import BASELINE
from benchmarks.rig import cpu_seconds, serving
from benchmarks.tables import Table, four_seat_records
from tests.support.postgres import Cluster, scratch_cluster
from tests.support.records import Json, bare
from tests.support.servers import Server


async def play(server: Server, table: Table) -> None:
    """On a bare connection, since an HTTP library would use more of the machine than the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)

    async def ask(start: str, token: str, body: str = "") -> Json:
        headers = f"host: x\r\nauthorization: Bearer {token}\r\ncontent-length: {len(body)}"
        writer.write(f"{start} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), head
        size = int(re.findall(rb"content-length: (\d+)", head)[0])
        return dict(json.loads(await reader.readexactly(size)))

    for number, move in enumerate(table.moves):
        mover, body = table.tokens[move["seat"]], {"move_number": number, "move": bare(move)}
        await ask(f"POST /v1/games/{table.id}/moves", mover, json.dumps(body))
        for token in set(table.tokens) - {mover}:
            game = await ask(f"GET /v1/games/{table.id}", token)
            assert game["state"]["move_number"] == number + 1
    writer.close()


async def requests_per_cpu_second(server: Server, cluster: Cluster, records: list[Json]) -> float:
    tables = [Table.seat(server, record) for record in records]
    before = cpu_seconds(server.process.pid, cluster.pid)
    await asyncio.gather(*(play(server, table) for table in tables))
    used = cpu_seconds(server.process.pid, cluster.pid) - before
    return 4 * sum(len(table.moves) for table in tables) / used


def main(games: int = 16, rounds: int = 3) -> None:
    records, ratios = four_seat_records(games), []
    with scratch_cluster() as cluster:
        for _ in range(rounds):
            with serving(cluster.new_database()) as server:
                ours = asyncio.run(requests_per_cpu_second(server, cluster, records))
            with serving(cluster.new_database(), BASELINE) as server:
                plain = asyncio.run(requests_per_cpu_second(server, cluster, records))
            print(f"requests per CPU second: boardroom {ours:.0f}, baseline {plain:.0f}")
            ratios.append(ours / plain)
    print(f"against the baseline: {median(ratios):.2f}x")


if __name__ == "__main__":
    typer.run(main)
