"""Complaints about players. Each has a copy of its evidence, which the accused cannot erase."""

from dataclasses import replace

from app.games.game import GAME_ID
from app.games.loader import GameLoader
from app.http.paging import check_cursor, page_of
from app.jobs.store import Notification
from app.moderation.store.people import PeopleStore
from app.moderation.store.reports import ReportStore
from app.moderation.wire_fields import chat_line, report_details, report_fields
from app.players.auth import Admin
from app.players.blocks import another_player
from app.players.store import PlayerStore
from app.players.tokens import Caller
from app.runtime.clock import millis, now
from app.runtime.ids import ID, new_id
from app.runtime.limits import Limits
from boardroom.wire.moderation import NewReport, Report, ReportDetails, ReportPage, ReportStatus
from boardroom.wire.problems import Refusal
from engine import to_json

KEPT_DAYS = 90
MOST_LINES = 1000


class Reports:
    def __init__(
        self,
        store: ReportStore,
        players: PlayerStore,
        people: PeopleStore,
        loader: GameLoader,
        limits: Limits,
    ) -> None:
        self._store, self._players, self._people = store, players, people
        self._loader = loader
        self._rate = limits.rate("reports", 10, 0.2)

    async def make(self, caller: Caller, request: NewReport) -> Report:
        self._rate.check(caller.id)
        accused = await another_player(self._players, caller, request.player, "report")
        game_id = request.game or None
        if game_id and not (
            GAME_ID.fullmatch(game_id) and await self._people.was_at(caller.id, game_id)
        ):
            game, _ = await self._loader.load(game_id)
            game.own_seat(caller.id)
        self._rate.spend(caller.id)
        lines = await self._people.lines_shown(accused.id, caller.id, game_id, MOST_LINES)
        report_id, at = new_id(), now()
        report = {
            "id": report_id,
            "reporter": caller.id,
            "player_id": accused.id,
            "game": game_id,
            "reason": request.reason,
            "name": accused.name,
            "lines": to_json(tuple(map(chat_line, lines))).decode(),
            "created_at": at,
            "expires_at": at + millis(KEPT_DAYS * 24 * 60 * 60),
        }
        data = {"report": report_id, "player": accused.id, "game": game_id}
        row = await self._store.add(report, Notification("report.created", report_id, at, data))
        return Report(**report_fields(row))

    async def page(
        self, admin: Admin, status: ReportStatus | None, cursor: str | None, limit: int
    ) -> ReportPage:
        """A moderator is not shown who has complained about them."""
        check_cursor(cursor, ID)
        rows = await self._store.newest(status, admin.moderator, cursor, limit + 1)
        return ReportPage(*page_of(list(map(report_details, rows)), limit, lambda each: each.id))

    async def close(self, admin: Admin, report_id: str) -> ReportDetails:
        row = await self._store.by_id(report_id) if ID.fullmatch(report_id) else None
        if row is None or row.player_id == admin.moderator:
            raise Refusal("report_not_found", "no report has this id; it may have expired")
        accused = await self._players.by_id(row.player_id)
        if admin.moderator and accused and accused.moderator:
            raise Refusal("forbidden", "only the operator can close a report about a moderator")
        await self._store.close(report_id, admin.act("close_report", report_id))
        return replace(report_details(row), status="closed")
