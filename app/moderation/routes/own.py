"""What any player can ask of the operator: to look into another player, and for their own data."""

from fastapi import Response

from app.http.body import Body
from app.http.responses import answer, download
from app.http.routing import Answer, Routes, Service
from app.moderation import examples
from app.moderation.exports import Exports
from app.moderation.reports import Reports
from app.players.auth import Owner, Player
from boardroom.wire import moderation as wire

routes = Routes("safety", "Reporting a player, and getting your own data.", "/v1")


@routes.post(
    "/reports",
    "reportPlayer",
    Answer(wire.Report, examples.report, status=201),
    problems=["player_not_found", "game_not_found", "not_a_player"],
    example=examples.NEW_REPORT,
)
async def report_a_player(
    reports: Service[Reports], caller: Player, report: Body[wire.NewReport]
) -> Response:
    """Tell the moderators. The player's name and lines are kept with it, for 90 days."""
    return answer(await reports.make(caller, report), 201)


@routes.get("/me/export", "exportMe", Answer(wire.Export, examples.export))
async def export_your_data(exports: Service[Exports], caller: Owner) -> Response:
    """The caller's profile, address, blocks, reports, ratings, chat, games and standing orders."""
    return download(await exports.own(caller), "boardroom-export.json")
