"""Organising, entering and following tournaments."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import engine
from boardroom.client.calls.base import Calls, idempotency_header, segment
from boardroom.client.errors import answer_error
from boardroom.client.transport import NULL
from boardroom.wire import tournaments as wire
from boardroom.wire.games import Opponents, Visibility
from boardroom.wire.players import UNCHANGED
from boardroom.wire.tournaments import Tournament

_PATH = "/v1/tournaments"


class TournamentCalls(Calls):
    """An outsider needs a private tournament's `invite`. Its organiser and entrants do not."""

    async def create_tournament(
        self,
        name: str,
        rounds: int,
        table: wire.NewTournamentTable,
        *,
        pairing: wire.Pairing | None = None,
        final: bool | None = None,
        break_seconds: int | None = wire.DEFAULT_BREAK_SECONDS,
        starts_at: datetime | None = None,
        description: str | None = None,
        visibility: Visibility | None = None,
        open_to: Opponents | None = None,
        max_entrants: int | None = None,
        idempotency_key: str | None = None,
    ) -> Tournament:
        """With None for `break_seconds`, the organiser starts each round."""
        body = {
            "name": name,
            "rounds": rounds,
            "table": engine.dump(table),
            "pairing": pairing,
            "final": final,
            "break_seconds": NULL if break_seconds is None else break_seconds,
            "starts_at": engine.dump(starts_at),
            "description": description,
            "visibility": visibility,
            "open_to": open_to,
            "max_entrants": max_entrants,
        }
        key = idempotency_header(idempotency_key)
        return await self._call(Tournament, "POST", _PATH, body=body, headers=key, repeatable=True)

    async def list_tournaments(
        self,
        *,
        status: wire.TournamentStatus | None = None,
        player: str | None = None,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> wire.TournamentPage:
        """A page, newest first. `player` is the id of an organiser or an entrant, or `me`."""
        query = {"status": status, "player": player, "cursor": cursor, "limit": limit}
        return await self._call(wire.TournamentPage, "GET", _PATH, query=query)

    async def get_tournament(self, tournament_id: str, *, invite: str | None = None) -> Tournament:
        return await self._tournament("GET", tournament_id, "", invite)

    async def update_tournament(
        self,
        tournament_id: str,
        *,
        name: str | None = None,
        description: str | None = UNCHANGED,
        starts_at: datetime | None = UNCHANGED,
        invite: str | None = None,
    ) -> Tournament:
        """None removes the description, or the time of the start."""
        given = {"description": description, "starts_at": starts_at}
        body = {"name": name} | {
            field: NULL if value is None else engine.dump(value)
            for field, value in given.items()
            if value is not UNCHANGED
        }
        return await self._tournament("PATCH", tournament_id, "", invite, body=body)

    async def enter_tournament(
        self, tournament_id: str, *, invite: str | None = None
    ) -> Tournament:
        """Each round's game then arrives on the player's socket, already started."""
        return await self._tournament("POST", tournament_id, "/enter", invite)

    async def withdraw_from_tournament(
        self, tournament_id: str, *, invite: str | None = None
    ) -> Tournament:
        return await self._tournament("POST", tournament_id, "/withdraw", invite)

    async def start_tournament(
        self, tournament_id: str, *, invite: str | None = None
    ) -> Tournament:
        return await self._tournament("POST", tournament_id, "/start", invite, repeatable=False)

    async def cancel_tournament(
        self, tournament_id: str, *, invite: str | None = None
    ) -> Tournament:
        return await self._tournament("POST", tournament_id, "/cancel", invite)

    async def remove_entrant(
        self, tournament_id: str, player_id: str, *, invite: str | None = None
    ) -> Tournament:
        rest = f"/entrants/{segment(player_id)}"
        return await self._tournament("DELETE", tournament_id, rest, invite)

    async def start_round(
        self,
        tournament_id: str,
        number: int,
        *,
        tables: Sequence[Sequence[str]] | None = None,
        invite: str | None = None,
    ) -> Tournament:
        """Start the next round now. `tables` lists the ids at each, in place of the pairing."""
        body = {"number": number, "tables": tables}
        return await self._tournament(
            "POST", tournament_id, "/rounds", invite, body=body, repeatable=False
        )

    async def adjust_points(
        self,
        tournament_id: str,
        player: str,
        points: float,
        reason: str,
        *,
        invite: str | None = None,
        idempotency_key: str | None = None,
    ) -> Tournament:
        body = {"player": player, "points": points, "reason": reason}
        key = idempotency_header(idempotency_key)
        return await self._tournament(
            "POST", tournament_id, "/adjustments", invite, body=body, headers=key
        )

    async def list_rounds(
        self, tournament_id: str, *, number: int | None = None, invite: str | None = None
    ) -> wire.Rounds:
        query = {"number": number, "invite": invite}
        return await self._call(wire.Rounds, "GET", _path(tournament_id, "/rounds"), query=query)

    async def get_standings(
        self,
        tournament_id: str,
        *,
        invite: str | None = None,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> wire.StandingsPage:
        path = _path(tournament_id, "/standings")
        query = {"invite": invite, "cursor": cursor, "limit": limit}
        return await self._call(wire.StandingsPage, "GET", path, query=query)

    async def get_standings_csv(self, tournament_id: str, *, invite: str | None = None) -> bytes:
        """A file for a spreadsheet. To read it as text, decode it as `utf-8-sig`."""
        path = _path(tournament_id, "/standings.csv")
        answer = await self._transport.request("GET", path, query={"invite": invite})
        if not answer.headers.get("content-type", "").startswith("text/csv"):  # A proxy's page.
            raise answer_error(self._transport.url, answer.status_code, {}, b"")
        return answer.content

    async def abort_tournament(self, tournament_id: str, *, erase: bool | None = None) -> None:
        """As an operator or a moderator, cancel any tournament, and perhaps erase its text."""
        path = f"/v1/admin/tournaments/{segment(tournament_id)}/abort"
        await self._call_no_content("POST", path, body={"erase": erase})

    async def _tournament(
        self, method: str, id: str, rest: str, invite: str | None, **more: Any
    ) -> Tournament:
        more = {"query": {"invite": invite}, "repeatable": True} | more
        return await self._call(Tournament, method, _path(id, rest), **more)


def _path(tournament_id: str, rest: str) -> str:
    return f"{_PATH}/{segment(tournament_id)}{rest}"
