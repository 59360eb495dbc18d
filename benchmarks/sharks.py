"""What one guest's many games against house bots cost the other players on a server."""

import asyncio
import json
import time
from collections import Counter
from statistics import median
from typing import Any

import typer

from benchmarks.rig import cpu_seconds, serving
from benchmarks.tables import call, latencies, open_socket, sign_up
from tests.support.postgres import scratch_cluster
from tests.support.servers import Server

PAUSE = 0.02
"""Between the measured game's moves, so that it leaves the sharks time to think."""


async def face_the_house(server: Server, bots: list[str], games: int, played: set[str]) -> None:
    """Keep so many games going as one player, who moves at once, until cancelled."""
    token, table = sign_up(server), {"seats": 1 + len(bots), "bots": bots}

    async def start() -> None:
        played.add((await asyncio.to_thread(call, server, "/v1/games", table, token))["id"])

    async with await open_socket(server, token) as socket:
        for _ in range(games):
            await start()
        async for frame in socket:
            game = json.loads(frame).get("game", {})
            if game.get("status") == "finished":
                await start()
            elif game.get("legal_moves"):
                move = {"move_number": game["state"]["move_number"], "move": game["legal_moves"][0]}
                await socket.send(json.dumps({"type": "move", "game": game["id"], **move}))


async def measure(server: Server, bots: list[str], games: int) -> None:
    usual = median(await latencies([server], 3, PAUSE))
    theirs = {"the guest": set[str](), "another player": set[str]()}
    players = [
        asyncio.create_task(face_the_house(server, bots, games, theirs["the guest"])),
        asyncio.create_task(face_the_house(server, ["shark"] * 3, 1, theirs["another player"])),
    ]
    await asyncio.sleep(5)
    cpu, began = cpu_seconds(server.process.pid) - cpu_seconds(*server.workers), time.perf_counter()
    beside = median(await latencies([server], 8, PAUSE))
    cpu = cpu_seconds(server.process.pid) - cpu_seconds(*server.workers) - cpu
    share = cpu / (time.perf_counter() - began)
    for player in players:
        if not player.cancel():
            raise SystemExit(f"a game against the house broke off: {player.exception()!r}")
    await asyncio.wait(players)

    print(f"a move: {usual:.1f} ms, and {beside:.1f} ms beside the guest: {beside / usual:.2f}x")
    print(f"the server's own process took {share:.0%} of a core")
    for who, ids in theirs.items():
        found = Counter(line["outcome"] for line in server.logged("search") if line["game"] in ids)
        print(f"{who}: {found.total() - found['done']} of {found.total()} searches fell back")


def main(games: int = 40, bot: str = "shark", seats: int = 4) -> None:
    settings: dict[str, Any] = {"rate_limits": "on", "log_level": "debug"}
    with scratch_cluster() as cluster, serving(cluster.new_database(), **settings) as server:
        asyncio.run(measure(server, [bot] * (seats - 1), games))


if __name__ == "__main__":
    typer.run(main)
