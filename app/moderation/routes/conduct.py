"""Chat, games, tournaments, reports and the log, for a service key or a moderator."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import BeforeValidator

from app.http.body import OptionalBody
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer
from app.http.routing import NO_CONTENT, Answer, Routes, Service
from app.moderation import examples
from app.moderation.games import GameModeration
from app.moderation.log import AdminLog
from app.moderation.reports import Reports
from app.players.auth import Staff
from app.tournaments.service import TournamentService
from boardroom.wire import moderation as wire
from boardroom.wire.tournaments import TournamentAbort
from engine.internal import tidy

routes = Routes("admin conduct", "Chat, games, reports and the admin log.", "/v1/admin")

Status = Annotated[
    wire.ReportStatus | None, BeforeValidator(tidy), Query(description="Both, if left out.")
]


@routes.get(
    "/games/{game_id}/chat",
    "readChat",
    Answer(wire.ChatPage, examples.chat),
    problems=["game_not_found"],
)
async def read_the_chat_of_a_game(
    game_id: str,
    games: Service[GameModeration],
    admin: Staff,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Response:
    """Of any game, private or not. The reading goes in the admin log."""
    return answer(await games.chat(admin, game_id, cursor, limit))


@routes.post(
    "/games/{game_id}/abort",
    "abortGame",
    NO_CONTENT,
    problems=["game_not_found", "game_not_playing"],
)
async def abort_a_game(game_id: str, games: Service[GameModeration], admin: Staff) -> Response:
    """End an unfinished game with no result. A moderator cannot abort one in which they play."""
    await games.abort(admin, game_id)
    return Response(status_code=204)


@routes.post(
    "/tournaments/{tournament_id}/abort",
    "abortTournament",
    NO_CONTENT,
    problems=["tournament_not_found", "tournament_over"],
    example={"erase": True},
)
async def abort_a_tournament(
    tournament_id: str,
    tournaments: Service[TournamentService],
    admin: Staff,
    how: OptionalBody[TournamentAbort],
) -> Response:
    """Cancel any tournament, private or not. A moderator cannot abort one that they entered."""
    await tournaments.abort(admin, tournament_id, erase=how.erase)
    return Response(status_code=204)


@routes.get("/reports", "listReports", Answer(wire.ReportPage, examples.reports))
async def list_reports(
    reports: Service[Reports],
    admin: Staff,
    status: Status = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Response:
    """With their evidence. A moderator does not get those about themselves."""
    return answer(await reports.page(admin, status, cursor, limit))


@routes.post(
    "/reports/{report_id}/close",
    "closeReport",
    Answer(wire.ReportDetails, examples.report_details),
    problems=["report_not_found"],
)
async def close_a_report(report_id: str, reports: Service[Reports], admin: Staff) -> Response:
    """Mark it as dealt with. It is kept until it expires."""
    return answer(await reports.close(admin, report_id))


@routes.get("/log", "readAdminLog", Answer(wire.LogPage, examples.log))
async def read_the_admin_log(
    log: Service[AdminLog], _: Staff, cursor: Cursor = None, limit: Limit = DEFAULT_PAGE
) -> Response:
    """What keys, moderators and commands have done."""
    return answer(await log.page(cursor, limit))
