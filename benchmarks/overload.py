"""What a server does when more is asked of it than it can do."""

import asyncio
import json
import random
import time
from collections import Counter
from statistics import median

import httpx
import typer
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from benchmarks.flood import flood
from benchmarks.rig import figures, resident_kib, serving
from benchmarks.sockets import enrol
from benchmarks.tables import Table, call, four_seat_records, latencies, open_socket, sign_up
from tests.support.postgres import scratch_cluster
from tests.support.records import bare
from tests.support.servers import Server

cli = typer.Typer()


@cli.command()
def reads(seconds: int = 20, times: float = 2) -> None:
    """Reads of a game at so many times the capacity, beside a game with a clock of 5 seconds."""
    with scratch_cluster() as cluster, serving(cluster.new_database()) as server:
        asyncio.run(_reads(server, seconds, times))


async def _reads(server: Server, seconds: int, times: float) -> None:
    read, timed = four_seat_records(2)
    path = f"/v1/games/{Table.seat(server, read).id}"
    capacity = len(await flood(server, path, 6, None)) / 6
    table = Table.seat(server, timed, clock={"move_seconds": 5})
    flooding = asyncio.create_task(flood(server, path, seconds, times * capacity))
    memory, ready, moves = [resident_kib(server)], Counter[int](), list[float]()
    async with httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=30) as http:
        while not flooding.done():
            ready[(await http.get("/readyz")).status_code] += 1
            memory.append(resident_kib(server))
            moves.append(await _read_and_move(http, table, len(moves)))
            await asyncio.sleep(0.25)
    replies = await flooding

    last = [
        r for r in replies if r.status == 200 and seconds - 5 <= r.sent_at + r.seconds < seconds
    ]
    refusals = [reply.seconds for reply in replies if reply.status == 503] or [0]
    print(f"capacity {capacity:.0f} a second; offered {times * capacity:.0f} for {seconds} s")
    print(f"answered in the last 5 s: {len(last) / 5:.0f} a second, {len(last) / 5 / capacity:.0%}")
    print(f"statuses {dict(Counter(reply.status for reply in replies))}; /readyz {dict(ready)}")
    print(f"a refusal: {median(refusals):.3f} s at the median, {max(refusals):.2f} s at worst")
    thirds = [max(memory[: 1 + len(memory) * n // 3]) // 1024 for n in range(4)]
    print(f"most memory by each third of the time: {thirds} MiB")
    lost = figures(server, "moves_total").get("clock", 0)
    print(f"the timed game: {len(moves)} turns of at most {max(moves):.2f} s, {lost:.0f} lost")
    print(f"outages in the log: {len(server.logged('the database is unavailable'))}")


async def _read_and_move(http: httpx.AsyncClient, table: Table, number: int) -> float:
    """The seconds that a player takes who has no socket, and tries again when told to."""
    move, began = table.moves[number], time.perf_counter()
    headers = {"Authorization": f"Bearer {table.tokens[move['seat']]}"}
    body = {"move_number": number, "move": bare(move)}
    for method, path, sent in (("GET", "", None), ("POST", "/moves", body)):
        request = http.build_request(
            method, f"/v1/games/{table.id}{path}", json=sent, headers=headers
        )
        while (reply := await http.send(request)).status_code == 503:
            await asyncio.sleep(int(reply.headers["retry-after"]))
        reply.raise_for_status()
    return time.perf_counter() - began


@cli.command()
def visitor(rate: int = 95) -> None:
    """A move beside a visitor who asks for the largest page as often as requests are allowed."""
    with scratch_cluster() as cluster, serving(cluster.new_database(), rate_limits="on") as server:
        token = sign_up(server)
        for _ in range(100):
            call(server, "/v1/games", {"seats": 6, "bots": ["steady"] * 4}, token)
        asyncio.run(_visitor(server, rate))


async def _visitor(server: Server, rate: int) -> None:
    usual = median(await latencies([server], 2, 0.02))
    flooding, beside = asyncio.create_task(flood(server, "/v1/games?limit=100", 20, rate)), []
    while not flooding.done():
        found = await latencies([server], 1, 0.02)
        beside += [] if flooding.done() else found
    print(f"the visitor's statuses: {dict(Counter(reply.status for reply in await flooding))}")
    print(f"a move: {usual:.1f} ms, and beside the visitor {median(beside):.1f} ms", end="")
    print(f" ({max(beside):.0f} at worst): {median(beside) / usual:.2f}x")


@cli.command()
def reconnect(sockets: int = 2000, rounds: int = 3) -> None:
    """Players, each in a game, come back after a restart: 20 at a time, and then all at once."""
    with scratch_cluster() as cluster, serving(cluster.new_database()) as server:
        tokens = enrol(cluster, server.database_url, sockets)
        for host, guest in zip(tokens[::2], tokens[1::2], strict=True):
            game = call(server, "/v1/games", {"seats": 2}, host)["id"]
            call(server, f"/v1/games/{game}/join", {}, guest)
        for _ in range(rounds):
            paced, rush = (
                asyncio.run(_connect(server.restart(), tokens, n)) for n in (20, sockets)
            )
            refused = sum(figures(server, "shed_total").values())
            print(
                f"{paced:.1f} s, at once {rush:.1f} s: {rush / paced:.2f}x; {refused:.0f} refused"
            )


async def _connect(server: Server, tokens: list[str], at_a_time: int) -> float:
    turns = asyncio.Semaphore(at_a_time)

    async def greeted(token: str) -> ClientConnection:
        async with turns, asyncio.timeout(120):
            while True:
                try:
                    socket = await open_socket(server, token)
                    if json.loads(await socket.recv())["type"] == "hello":
                        await socket.recv()
                        return socket
                except (OSError, WebSocketException):
                    pass
                await asyncio.sleep(1 + random.random() / 2)

    began = time.perf_counter()
    opened = await asyncio.gather(*map(greeted, tokens))
    seconds = time.perf_counter() - began
    for socket in opened:
        socket.transport.abort()
    return seconds


if __name__ == "__main__":
    cli()
