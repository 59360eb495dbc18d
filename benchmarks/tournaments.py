"""How long a large round takes to pair and seat, and what that does to another game's moves.

Each round is the third of a Swiss at four seats, and every entrant has a socket open.
"""

import asyncio
import os
import secrets
import statistics
import tempfile
import time
from collections.abc import Iterator
from random import Random

from websockets.asyncio.client import ClientConnection

from app.players.tokens import new_token
from benchmarks.rig import serving
from benchmarks.tables import Table, call, four_seat_records, open_socket
from tests.support.databases import run_sql
from tests.support.postgres import scratch_cluster
from tests.support.servers import Server

SIZES = (100, 1000)
RUNS = 3
SECONDS_BETWEEN_MOVES = 0.02
USUAL_MOVES = 40
SETTINGS = {
    "name": "Benchmark",
    "rounds": 3,
    "pairing": "swiss",
    "break_seconds": None,
    "table": {"seats": 4, "clock": {"move_seconds": 3600}},
}


def add_accounts(server: Server, count: int) -> dict[str, str]:
    """Their tokens, by id. They go straight into the database, since passwords are slow to hash."""
    made = {secrets.token_hex(8): new_token() for _ in range(count)}
    columns = "id, name, kind, standing, created_at, subject, rated_games, games_played, games_won"
    players = ",".join(f"('{id}', 'entrant', 'bot', 'active', 0, '{id}', 0, 0, 0)" for id in made)
    tokens = ",".join(f"('{hashed}', '{id}', 0)" for id, (_, hashed) in made.items())
    run_sql(
        server.database_url,
        f"INSERT INTO players ({columns}) VALUES {players};"
        f"INSERT INTO tokens (hash, player_id, created_at) VALUES {tokens};",
    )
    return {id: token for id, (token, _) in made.items()}


def after_two_rounds(server: Server, organiser: str, players: list[str]) -> str:
    """The path of a tournament whose first two rounds had random pairings and results."""
    id, chance = call(server, "/v1/tournaments", SETTINGS, organiser)["id"], Random(1)
    entrants = ",".join(f"('{id}', '{player}', 'entered', 0, 2)" for player in players)
    seats = ",".join(
        f"('{id}', {number}, '{player}', {n}, '{id}{number}{n // 4}', false, true, {n % 4 + 1},"
        f" {40_000 - 5000 * (n % 4)}, false)"
        for number in (1, 2)
        for n, player in enumerate(chance.sample(players, len(players)))
    )
    state = "status = 'playing', called = 2, round = 2, break_since = changed_at"
    run_sql(
        server.database_url,
        f"INSERT INTO entrants VALUES {entrants}; INSERT INTO round_seats VALUES {seats};"
        f"UPDATE tournaments SET {state} WHERE id = '{id}';",
    )
    return f"/v1/tournaments/{id}"


def seconds_to_seat(server: Server, path: str, organiser: str) -> float:
    began = time.perf_counter()
    seen = call(server, f"{path}/rounds", {"number": 3}, organiser)
    while seen["round"] < 3:
        time.sleep(0.1)
        seen = call(server, path)
    return time.perf_counter() - began


def timed_moves(server: Server) -> Iterator[float]:
    """Make a move each time that it is asked, and give the milliseconds that the move took."""
    tables = [Table.seat(server, record) for record in four_seat_records(12)]
    for table in tables:
        for number in range(len(table.moves)):
            time.sleep(SECONDS_BETWEEN_MOVES)
            began = time.perf_counter()
            table.move_over_http(server, number)
            yield 1000 * (time.perf_counter() - began)


async def listen(server: Server, token: str) -> ClientConnection:
    """The socket is then left unread, so that reading it does not slow the moves that are timed."""
    socket = await open_socket(server, token, "?news=turns")
    await socket.recv()
    socket.transport.pause_reading()
    return socket


async def measure(server: Server, database: str) -> None:
    moves, medians = timed_moves(server), []
    for size in SIZES:
        tokens = add_accounts(server, size)
        organiser, sockets = next(iter(tokens.values())), []
        for token in tokens.values():
            sockets.append(await listen(server, token))
        seconds, usual, meanwhile = [], [], []
        for _ in range(RUNS):
            path = after_two_rounds(server, organiser, list(tokens))
            usual += [next(moves) for _ in range(USUAL_MOVES)]
            loop = asyncio.get_running_loop()
            seating = loop.run_in_executor(None, seconds_to_seat, server, path, organiser)
            while not seating.done():
                meanwhile.append(await asyncio.to_thread(next, moves))
            seconds.append(seating.result())
        for socket in sockets:
            socket.transport.abort()
        medians.append(statistics.median(seconds))
        print(
            f"{database}, {size} entrants: {medians[-1]:.2f} s, and at worst {max(seconds):.2f} s"
        )
        for name, figure in (("median", statistics.median), ("mean", statistics.fmean)):
            before, during = figure(usual), figure(meanwhile)
            print(f"  {name} move: {before:.1f} ms, then {during:.1f} ms: {during / before:.2f}x")
    print(f"  ten times the entrants: {medians[1] / medians[0]:.1f}x the time")
    print(f"  the machine's load: {os.getloadavg()[0]:.1f}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, scratch_cluster() as cluster:
        urls = {"SQLite": f"sqlite:///{folder}/benchmark.db", "Postgres": cluster.new_database()}
        for database, url in urls.items():
            with serving(url, ping_seconds=600) as server:
                asyncio.run(measure(server, database))


if __name__ == "__main__":
    main()
