"""Opening and finding games."""

from collections.abc import Mapping, Sequence

import engine
from boardroom.client.calls.base import Calls, idempotency_header
from boardroom.wire import games
from boardroom.wire.games import Game


class LobbyCalls(Calls):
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
        label: str | None = None,
        invited: Sequence[str] | None = None,
        host_plays: bool | None = None,
        shuffle_seats: bool | None = None,
        bank_seconds: int | None = None,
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
            "label": label,
            "invited": invited,
            "host_plays": host_plays,
            "shuffle_seats": shuffle_seats,
            "bank_seconds": bank_seconds,
        }
        key = idempotency_header(idempotency_key)
        return await self._call(Game, "POST", "/v1/games", body=body, headers=key, repeatable=True)

    async def list_games(
        self,
        *,
        status: games.Status | None = None,
        ruleset: str | None = None,
        player: str | None = None,
        my_turn: bool | None = None,
        invited: bool | None = None,
        tournament: str | None = None,
        invite: str | None = None,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> games.GamePage:
        """A page of games, newest first. `player` is an id, or `me`. `invite` is that of a private
        `tournament`."""
        query = {"status": status, "ruleset": ruleset, "player": player, "my_turn": my_turn}
        more = {"invited": invited, "cursor": cursor, "limit": limit}
        query |= {"tournament": tournament, "invite": invite}
        return await self._call(games.GamePage, "GET", "/v1/games", query=query | more)

    async def find_match(
        self,
        seats: int,
        ruleset: str | None = None,
        *,
        rated: bool | None = None,
        opponents: games.Opponents | None = None,
        pace: games.Pace | None = None,
        idempotency_key: str | None = None,
    ) -> Game:
        """Take a seat at a waiting table of this kind, or at a new one."""
        body = {"seats": seats, "ruleset": ruleset, "rated": rated, "opponents": opponents}
        body["pace"] = pace
        path, key = "/v1/matchmaking", idempotency_header(idempotency_key)
        return await self._call(Game, "POST", path, body=body, headers=key, repeatable=True)
