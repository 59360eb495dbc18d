"""Clients that play whole games over sockets, each seat moving as soon as it is told to."""

import asyncio
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle
from random import Random
from typing import Self

import httpx
from websockets.asyncio.client import ClientConnection, connect

import engine
from tests.support.records import Json, bare, settings_of
from tests.support.servers import Server

_CHANCE = Random(1)


@cache
def _http() -> httpx.Client:
    return httpx.Client(trust_env=False, timeout=60)


def call(server: Server, path: str, body: Json | None = None, token: str = "") -> Json:
    """A GET, or with a body a POST, that must succeed."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    method = "GET" if body is None else "POST"
    reply = _http().request(method, server.url + path, json=body, headers=headers)
    answer: Json = reply.raise_for_status().json()
    return answer


def sign_up(server: Server) -> str:
    return str(call(server, "/v1/players", {"name": "benchmark"})["token"])


async def open_socket(server: Server, token: str, query: str = "") -> ClientConnection:
    return await connect(
        server.socket_url + query,
        additional_headers={"Authorization": f"Bearer {token}"},
        compression=None,
        proxy=None,
        ping_interval=None,
    )


def four_seat_records(count: int, ruleset: str = "mergers") -> list[Json]:
    """Games of random play. No two are alike, so none gains from what another left in a cache."""
    records, rules = [], engine.RULESETS[ruleset]
    for _ in range(count):
        deck, moves = engine.shuffled_deck(_CHANCE), []
        state, _events = engine.new_game(rules, 4, deck, 0)
        while choices := engine.legal_moves(state):
            move = _CHANCE.choice(choices)
            moves.append({"seat": state.to_act, **engine.dump(move)})
            state, _events = engine.apply(state, move)
        records.append({"players": 4, "ruleset": ruleset, "deck": deck, "moves": moves})
    return records


@dataclass
class Table:
    id: str
    moves: list[Json]
    tokens: list[str]
    sockets: list[ClientConnection] = field(default_factory=list)
    sent_at: dict[int, float] = field(default_factory=dict)
    """By move number."""
    latencies: list[float] = field(default_factory=list)
    """Milliseconds from each move to the next mover's news of it."""

    @classmethod
    def seat(cls, server: Server, record: Json, **settings: object) -> Self:
        host, *others = tokens = [sign_up(server) for _ in range(record["players"])]
        game = call(server, "/v1/games", settings_of(record) | settings, host)["id"]
        for token in others:
            call(server, f"/v1/games/{game}/join", {}, token)
        return cls(game, record["moves"], tokens)

    def move_over_http(self, server: Server, number: int) -> None:
        move = self.moves[number]
        body = {"move_number": number, "move": bare(move)}
        call(server, f"/v1/games/{self.id}/moves", body, self.tokens[move["seat"]])

    async def connect(self, servers: Sequence[Server], query: str = "") -> Self:
        """The seats take the servers in turn."""
        self.sockets = [
            await open_socket(*pair, query) for pair in zip(cycle(servers), self.tokens)
        ]
        return self

    async def play(self, pause: float = 0) -> list[float]:
        """Play to the end, with a pause before each move, and return the latencies."""
        await asyncio.gather(*(self._play_seat(socket, pause) for socket in self.sockets))
        return self.latencies

    async def close(self) -> None:
        await asyncio.gather(*(socket.close() for socket in self.sockets))

    async def _play_seat(self, socket: ClientConnection, pause: float) -> None:
        async for frame in socket:
            message = json.loads(frame)
            if message["type"] == "error":
                raise SystemExit(f"a recorded move was refused: {message}")
            if message["type"] != "game":
                continue
            number, seat = message["game"]["state"]["move_number"], message["game"]["you"]
            if number == len(self.moves):
                return
            if self.moves[number]["seat"] == seat and number not in self.sent_at:
                await self._move(socket, number, pause)
        raise SystemExit("a socket closed before its game ended")

    async def _move(self, socket: ClientConnection, number: int, pause: float) -> None:
        if number:
            self.latencies.append(1000 * (time.perf_counter() - self.sent_at[number - 1]))
        if pause:
            await asyncio.sleep(pause)
        self.sent_at[number] = time.perf_counter()
        move = {"game": self.id, "move_number": number, "move": bare(self.moves[number])}
        await socket.send(json.dumps({"type": "move", "id": number, **move}))


async def latencies(servers: Sequence[Server], games: int = 3, pause: float = 0) -> list[float]:
    """Play some games, one after another."""
    found = []
    for record in four_seat_records(games):
        table = await Table.seat(servers[0], record).connect(servers)
        found += await table.play(pause)
        await table.close()
    return found
