"""Every operation of the HTTP API, as a method."""

import uuid
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Any, Literal, Self, TypeVar
from urllib.parse import quote

import engine
from boardroom.client.errors import ClientError, refusal
from boardroom.client.parsing import read, read_entry
from boardroom.client.seat_knowledge import knowledge_of
from boardroom.client.socket import Socket
from boardroom.client.transport import Transport
from boardroom.wire import games, players
from boardroom.wire.events import Entry, EventPage
from boardroom.wire.games import Game
from boardroom.wire.rulesets import Ruleset, Rulesets
from engine.internal import quoted

T = TypeVar("T")


class Client:
    """One caller of one server: a player if it has a token, and otherwise a spectator.

    `timeout` is in seconds. A request that meets a passing fault is sent again up to `retries`
    times, where that is safe. Whatever fails in the end raises a `ClientError`.
    """

    def __init__(
        self, url: str, token: str | None = None, *, timeout: float = 30, retries: int = 3
    ) -> None:
        self._transport = Transport(url, token, timeout, retries)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._transport.close()

    @property
    def url(self) -> str:
        return self._transport.url

    @property
    def token(self) -> str | None:
        return self._transport.token

    def socket(
        self, *, news: Literal["all", "turns"] = "all"
    ) -> AbstractAsyncContextManager[Socket]:
        """Open a socket, which carries all of the player's games.

        With `turns`, their news waits until the player must act. An older server sends it all.
        """
        return Socket._open(self._transport, news)

    # Players

    async def sign_up(self, name: str, kind: players.Kind = "human") -> players.SignedUp:
        """Create a guest. The client then acts as that guest."""
        body = {"name": name, "kind": kind}
        guest = await self._call(players.SignedUp, "POST", "/v1/players", body=body)
        self._transport.token = guest.token
        return guest

    async def log_in(self, username: str, password: str) -> players.Token:
        """Get a new token for an account. The client then acts as that account."""
        body = {"username": username, "password": password}
        granted = await self._call(players.Token, "POST", "/v1/tokens", body=body)
        self._transport.token = granted.token
        return granted

    async def log_out(self) -> None:
        """End the client's token, on open sockets too."""
        await self._end_token("/v1/tokens/current")

    async def get_me(self) -> players.Me:
        return await self._call(players.Me, "GET", "/v1/me")

    async def update_me(
        self, *, name: str | None = None, username: str | None = None, password: str | None = None
    ) -> players.Me:
        """A guest becomes an account by giving a username and a password."""
        body = {"name": name, "username": username, "password": password}
        return await self._call(players.Me, "PATCH", "/v1/me", body=body, repeatable=True)

    async def delete_me(self) -> None:
        """Resign every game, end every token, and erase the player's names and chat."""
        await self._end_token("/v1/me")

    async def get_player(self, player_id: str) -> players.Profile:
        return await self._call(players.Profile, "GET", f"/v1/players/{_segment(player_id)}")

    async def get_leaderboard(
        self, kind: players.Kind = "human", *, cursor: str | None = None, limit: int | None = None
    ) -> players.Leaderboard:
        query = {"kind": kind, "cursor": cursor, "limit": limit}
        return await self._call(players.Leaderboard, "GET", "/v1/leaderboard", query=query)

    # The catalogue

    async def list_rulesets(self) -> tuple[Ruleset, ...]:
        return (await self._call(Rulesets, "GET", "/v1/rulesets")).items

    async def get_ruleset(self, ruleset_id: str) -> Ruleset:
        return await self._call(Ruleset, "GET", f"/v1/rulesets/{_segment(ruleset_id)}")

    async def list_bots(self) -> tuple[players.HouseBot, ...]:
        return (await self._call(players.HouseBots, "GET", "/v1/bots")).items

    # The lobby

    async def create_game(
        self,
        seats: int,
        *,
        ruleset: str | None = None,
        options: Mapping[str, str] | None = None,
        bots: Sequence[str] | None = None,
        deck: Sequence[str] | None = None,
        first_seat: int | None = None,
        visibility: games.Visibility | None = None,
        clock: games.Clock | None = None,
        rated: bool | None = None,
        idempotency_key: str | None = None,
    ) -> Game:
        """Give an `idempotency_key` only to repeat a call of your own; each has one already."""
        body = {
            "seats": seats,
            "ruleset": ruleset,
            "options": options and dict(options),
            "bots": bots,
            "deck": deck,
            "first_seat": first_seat,
            "visibility": visibility,
            "clock": engine.dump(clock),
            "rated": rated,
        }
        key = {"Idempotency-Key": quote(idempotency_key or uuid.uuid4().hex)}
        return await self._call(Game, "POST", "/v1/games", body=body, headers=key, repeatable=True)

    async def list_games(
        self,
        *,
        status: games.Status | None = None,
        ruleset: str | None = None,
        player: str | None = None,
        my_turn: bool | None = None,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> games.GamePage:
        """A page of games, newest first. `player` is an id, or `me`."""
        query = {"status": status, "ruleset": ruleset, "player": player, "my_turn": my_turn}
        page = {"cursor": cursor, "limit": limit}
        return await self._call(games.GamePage, "GET", "/v1/games", query=query | page)

    async def find_match(self, seats: int, ruleset: str | None = None) -> Game:
        """Take a seat at the waiting table of this kind, or at a new one."""
        body = {"seats": seats, "ruleset": ruleset}
        return await self._call(Game, "POST", "/v1/matchmaking", body=body)

    # Play

    async def get_game(
        self,
        game_id: str,
        *,
        invite: str | None = None,
        at: int | None = None,
        previews: bool | None = None,
    ) -> Game:
        """The game now, or as it stood when it awaited move number `at`."""
        query = {"invite": invite, "at": at, "previews": previews}
        return await self._call(Game, "GET", _game_path(game_id), query=query)

    async def make_move(
        self, game_id: str, move_number: int, move: engine.Move, *, invite: str | None = None
    ) -> games.MoveResult:
        """Return once the move is committed. Making the same call again is always safe."""
        body = {"move_number": move_number, "move": engine.dump(move)}
        path, query = _game_path(game_id, "/moves"), {"invite": invite}
        return await self._call(
            games.MoveResult, "POST", path, body=body, query=query, repeatable=True
        )

    async def list_events(
        self, game_id: str, after: int = 0, *, wait: float = 0, invite: str | None = None
    ) -> EventPage:
        """A page of the events after a `seq`. With no news, wait so many seconds for some."""
        path = _game_path(game_id, "/events")
        query = {"after": after, "wait": wait, "invite": invite}
        return await self._call(EventPage, "GET", path, query=query, wait=wait)

    async def all_events(
        self, game_id: str, after: int = 0, *, invite: str | None = None
    ) -> AsyncIterator[Entry]:
        """Every event so far after a `seq`, however many pages that takes."""
        while True:
            page = await self.list_events(game_id, after, invite=invite)
            for entry in page.events:
                yield entry
            if not (page.has_more and page.events):
                return
            after = page.events[-1].stamp.seq

    async def knowledge(self, game_id: str, *, at: int | None = None) -> engine.Knowledge:
        """What the player's seat knows now, or knew at a move: the argument that its bot gets."""
        game = await self.get_game(game_id, at=at)
        return knowledge_of(game, [entry async for entry in self.all_events(game_id)])

    async def get_record(self, game_id: str, *, invite: str | None = None) -> engine.Record:
        """A finished game's deck and moves, for `engine.replay`."""
        path, query = _game_path(game_id, "/record"), {"invite": invite}
        answer = await self._transport.request("GET", path, query=query)
        return self._transport.parse(answer, engine.load_record)

    async def get_net_worth(self, game_id: str, *, invite: str | None = None) -> games.NetWorth:
        path = _game_path(game_id, "/net-worth")
        return await self._call(games.NetWorth, "GET", path, query={"invite": invite})

    async def get_board_svg(
        self, game_id: str, *, invite: str | None = None, at: int | None = None
    ) -> bytes:
        """A picture of the game as a spectator sees it."""
        return await self._picture(game_id, "svg", {"invite": invite, "at": at})

    async def get_board_png(
        self, game_id: str, *, invite: str | None = None, at: int | None = None
    ) -> bytes:
        """The same picture, for the chats that do not show SVG."""
        return await self._picture(game_id, "png", {"invite": invite, "at": at})

    # The table

    async def join_game(self, game_id: str, *, invite: str | None = None) -> Game:
        return await self._at_table(game_id, "/join", invite, repeatable=True)

    async def leave_game(
        self, game_id: str, *, invite: str | None = None, resign: bool | None = None
    ) -> Game:
        """Free a waiting seat. Once the game has started this resigns, unless `resign` is False."""
        query = {"invite": invite, "resign": resign}
        return await self._call(Game, "POST", _game_path(game_id, "/leave"), query=query)

    async def start_game(self, game_id: str, *, invite: str | None = None) -> Game:
        """As the host, start with the two or more who are there."""
        return await self._at_table(game_id, "/start", invite)

    async def cancel_game(self, game_id: str, *, invite: str | None = None) -> Game:
        return await self._at_table(game_id, "/cancel", invite)

    async def add_bot(self, game_id: str, name: str, *, invite: str | None = None) -> Game:
        return await self._at_table(game_id, "/bots", invite, body={"name": name})

    async def remove_player(
        self, game_id: str, player_id: str, *, invite: str | None = None
    ) -> Game:
        path = _game_path(game_id, f"/players/{_segment(player_id)}")
        return await self._call(Game, "DELETE", path, query={"invite": invite})

    async def chat(self, game_id: str, text: str, *, invite: str | None = None) -> Entry:
        path, query = _game_path(game_id, "/chat"), {"invite": invite}
        answer = await self._transport.request("POST", path, body={"text": text}, query=query)
        return self._transport.parse(answer, read_entry)

    async def rematch(self, game_id: str, *, invite: str | None = None) -> Game:
        """Take the player's seat in the game that follows this one."""
        return await self._at_table(game_id, "/rematch", invite, repeatable=True)

    # For operators

    async def check_health(self) -> None:
        """Raise unless the server's process lives."""
        await self._call(_Health, "GET", "/healthz")

    async def check_readiness(self) -> None:
        """Raise unless the server can serve."""
        await self._call(_Health, "GET", "/readyz")

    async def get_metrics(self) -> str:
        """Prometheus's text format."""
        return (await self._transport.request("GET", "/metrics")).text

    async def _end_token(self, path: str) -> None:
        answer = await self._transport.request("DELETE", path)
        if answer.status_code != HTTPStatus.NO_CONTENT:  # A proxy's page may say 200.
            raise refusal(self.url, answer.status_code, {}, b"")
        self._transport.token = None

    async def _picture(self, game_id: str, ending: str, query: dict[str, Any]) -> bytes:
        path = _game_path(game_id, f"/board.{ending}")
        answer = await self._transport.request("GET", path, query=query)
        if not answer.headers.get("content-type", "").startswith("image/"):  # A proxy's page.
            raise refusal(self.url, answer.status_code, {}, b"")
        return answer.content

    async def _at_table(self, game_id: str, action: str, invite: str | None, **more: Any) -> Game:
        path = _game_path(game_id, action)
        return await self._call(Game, "POST", path, query={"invite": invite}, **more)

    async def _call(self, shape: type[T], method: str, path: str, **more: Any) -> T:
        answer = await self._transport.request(method, path, **more)
        return self._transport.parse(answer, partial(read, shape))


@dataclass(frozen=True, slots=True)
class _Health:
    status: str


def _game_path(game_id: str, rest: str = "") -> str:
    return f"/v1/games/{_segment(game_id)}{rest}"


def _segment(name: str) -> str:
    """An id as one step of a path, so that no id can lead to another route."""
    name = name.strip()
    if not name.strip(".") or "/" in name or not name.isprintable():
        raise ClientError("invalid_request", f"{quoted(name)} is not an id")
    return quote(name, safe="")
