"""What games against `shark` cost the other games on a server."""

import asyncio
import json
from statistics import median

import typer

from benchmarks.rig import figures, serving
from benchmarks.tables import call, latencies, open_socket, sign_up
from tests.support.postgres import scratch_cluster
from tests.support.servers import Server

PAUSE = 0.02
"""Between the measured game's moves, so that it leaves the sharks time to think."""


async def face_sharks(server: Server) -> None:
    """Play three sharks, moving at once, until cancelled."""
    token, table = sign_up(server), {"seats": 4, "bots": ["shark"] * 3}
    call(server, "/v1/games", table, token)
    async with await open_socket(server, token) as socket:
        async for frame in socket:
            game = json.loads(frame).get("game", {})
            if game.get("status") == "finished":
                call(server, "/v1/games", table, token)
            elif game.get("legal_moves"):
                move = {"move_number": game["state"]["move_number"], "move": game["legal_moves"][0]}
                await socket.send(json.dumps({"type": "move", "game": game["id"], **move}))


async def measure(server: Server, games: int) -> None:
    usual = median(await latencies([server], 4, PAUSE))
    opponents = [asyncio.create_task(face_sharks(server)) for _ in range(games)]
    await asyncio.sleep(5)
    beside = median(await latencies([server], 16, PAUSE))
    for opponent in opponents:
        if not opponent.cancel():
            raise SystemExit("a game against the sharks broke off")
    await asyncio.wait(opponents)

    searches = figures(server, "searches_total")
    total = sum(searches.values())
    print(f"a move: {usual:.1f} ms, and {beside:.1f} ms beside the sharks: {beside / usual:.2f}x")
    print(
        f"{1 - searches.get('done', 0) / total:.1%} of {total:.0f} searches fell back: {searches}"
    )


def main(games: int = 8) -> None:
    with scratch_cluster() as cluster, serving(cluster.new_database()) as server:
        asyncio.run(measure(server, games))


if __name__ == "__main__":
    typer.run(main)
