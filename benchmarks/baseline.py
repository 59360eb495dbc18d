"""The yardstick for `load` and `polling`: the plain way to use this stack, with no game in it.

For each move it commits one SQLAlchemy transaction, an insert and an update, and sends every seat
a frame of a usual size. A read is one query. It knows no rules, checks nothing and serves one
process only.
"""

import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from uuid import uuid4

import sqlalchemy as sa
import uvicorn
from fastapi import FastAPI, Request, WebSocket, WebSocketDisconnect
from sqlalchemy.ext.asyncio import create_async_engine

FILLER = "x" * 2500

schema = sa.MetaData()
games = sa.Table(
    "games", schema, sa.Column("id", sa.Text, primary_key=True), sa.Column("played", sa.Integer)
)
moves = sa.Table(
    "moves",
    schema,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("move", sa.Text),
)


def application(url: str) -> FastAPI:
    database = create_async_engine(url.replace("postgresql:", "postgresql+asyncpg:"), pool_size=10)
    seats: dict[str, list[str]] = {}
    sockets: dict[str, WebSocket] = {}

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with database.begin() as connection:
            await connection.run_sync(schema.create_all)
        yield

    app = FastAPI(lifespan=lifespan)

    async def commit(game: str, sent: dict[str, Any]) -> None:
        row = {"game": game, "number": sent["move_number"], "move": json.dumps(sent["move"])}
        async with database.begin() as connection:
            await connection.execute(moves.insert(), row)
            advance = games.update().where(games.c.id == game)
            await connection.execute(advance, {"played": sent["move_number"] + 1})

    async def push(game: str, played: int, to: str) -> None:
        view = {"id": game, "you": seats[game].index(to), "state": {"move_number": played}}
        await sockets[to].send_text(json.dumps({"type": "game", "game": view, "filler": FILLER}))

    @app.get("/readyz")
    async def ready() -> None: ...

    @app.post("/v1/players")
    async def sign_up() -> dict[str, str]:
        return {"token": uuid4().hex}

    @app.post("/v1/games")
    async def create(request: Request) -> dict[str, str]:
        game = uuid4().hex
        seats[game] = [request.headers["authorization"]]
        async with database.begin() as connection:
            await connection.execute(games.insert().values(id=game, played=0))
        return {"id": game}

    @app.post("/v1/games/{game}/join")
    async def join(game: str, request: Request) -> None:
        seats[game].append(request.headers["authorization"])

    @app.post("/v1/games/{game}/moves")
    async def move(game: str, request: Request) -> dict[str, object]:
        await commit(game, await request.json())
        return {"filler": FILLER}

    @app.get("/v1/games/{game}")
    async def read(game: str) -> dict[str, object]:
        async with database.connect() as connection:
            played = await connection.scalar(sa.select(games.c.played).where(games.c.id == game))
        return {"state": {"move_number": played}, "filler": FILLER}

    @app.websocket("/v1/ws")
    async def play(socket: WebSocket) -> None:
        await socket.accept()
        player = socket.headers["authorization"]
        sockets[player] = socket
        for game in [game for game, players in seats.items() if player in players]:
            await push(game, 0, player)
        with suppress(WebSocketDisconnect):
            while True:
                message = json.loads(await socket.receive_text())
                game, number = message["game"], message["move_number"]
                await commit(game, message)
                await socket.send_text(json.dumps({"type": "ack", "id": message["id"]}))
                for seated in seats[game]:
                    await push(game, number + 1, seated)

    return app


if __name__ == "__main__":
    served = application(os.environ["BOARDROOM_DATABASE_URL"])
    uvicorn.run(served, port=int(os.environ["BOARDROOM_PORT"]), log_level="warning")
