"""Who has a socket open in this process, and rechecking all that notices may have missed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from app.games.live.hub import Hub
from app.games.live.subscriptions import Subscriptions
from app.games.store.queries import GameStore
from app.players.tokens import Caller, Tokens
from app.runtime.tasks import Tasks
from boardroom.wire.problems import Refusal

T = TypeVar("T")

RECHECK_SECONDS = 2
_AT_A_TIME = 500
"""Keeps each query's share of the event loop to a few milliseconds."""


@dataclass(slots=True, eq=False)
class PlayerSocket:
    """A socket with a player behind it."""

    caller: Caller
    subscriptions: Subscriptions
    expel: Callable[[Refusal], None]
    """Closes the socket, and says why its token no longer works."""
    seated_meanwhile: list[str] | None = field(default_factory=list)
    """Games joined before the socket has been greeted; None afterwards."""


class PlayerSockets:
    def __init__(self, hub: Hub, store: GameStore, tokens: Tokens, tasks: Tasks) -> None:
        self._hub, self._store, self._tokens, self._tasks = hub, store, tokens, tasks
        self._sockets: dict[str, list[PlayerSocket]] = {}

    def arrive(self, socket: PlayerSocket) -> None:
        self._sockets.setdefault(socket.caller.id, []).append(socket)

    def greeted(self, socket: PlayerSocket) -> None:
        joined, socket.seated_meanwhile = socket.seated_meanwhile, None
        for game_id in joined or ():
            self._seat(socket, game_id, just_now=True)

    def leave(self, socket: PlayerSocket) -> None:
        theirs = self._sockets[socket.caller.id]
        theirs.remove(socket)
        if not theirs:
            del self._sockets[socket.caller.id]

    def seated(self, game_id: str, player: str) -> None:
        for socket in self._sockets.get(player, ()):
            self._seat(socket, game_id, just_now=True)

    def player_changed(self, player: str) -> None:
        self._tasks.spawn(self._hub.player_changed(player))
        if player in self._sockets:
            self._tasks.spawn(self._recheck_tokens([player]))

    async def recheck(self) -> None:
        for ids in in_chunks(self._hub.followed):
            await self._hub.recheck(ids, self._store)
        for players in in_chunks(self._sockets):
            await self._recheck_tokens(players)
            await self._recheck_seats(players)

    async def _recheck_tokens(self, players: list[str]) -> None:
        callers = {socket.caller for socket in self._sockets_of(players)}
        ended = {caller.token_hash for caller in await self._tokens.find_ended(callers)}
        for socket in self._sockets_of(players) if ended else ():
            if socket.caller.token_hash in ended:
                try:
                    await self._tokens.read(socket.caller.token_hash)
                except Refusal as refusal:
                    socket.expel(refusal)

    async def _recheck_seats(self, players: list[str]) -> None:
        games: dict[str, set[str]] = {}
        for game_id, player in await self._store.open_seats(players):
            games.setdefault(player, set()).add(game_id)
        for socket in self._sockets_of(players):
            theirs = games.get(socket.caller.id, set())
            socket.subscriptions.forget_unwatched(but=theirs)
            for game_id in filter(socket.subscriptions.lacks, theirs):
                self._seat(socket, game_id, just_now=False)

    def _seat(self, socket: PlayerSocket, game_id: str, *, just_now: bool) -> None:
        if socket.seated_meanwhile is None:
            self._tasks.spawn(socket.subscriptions.take_seat(game_id, just_now=just_now))
        else:
            socket.seated_meanwhile.append(game_id)

    def _sockets_of(self, players: list[str]) -> list[PlayerSocket]:
        return [socket for player in players for socket in self._sockets.get(player, ())]


def in_chunks(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(list(items))
    while chunk := list(islice(rest, _AT_A_TIME)):
        yield chunk
