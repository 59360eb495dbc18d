"""A finished game's analysis."""

from fastapi import Request, Response

from app.analysis.service import Analyses
from app.games.routes.parameters import Invite
from app.http.responses import answer, etag_of, tagged
from app.http.routing import Answer, Routes, Service
from app.players.auth import Player, Viewer
from boardroom.wire.analysis import Analysis, MoveAnalysis
from engine import load_move

routes = Routes("analysis", "What the house bots make of a finished game.", "/v1/games/{game_id}")

_OF_A_FINISHED_GAME = ("game_not_found", "game_not_finished")


def _queued() -> Analysis:
    return Analysis("queued", ())


def _running() -> Analysis:
    best = load_move({"type": "place", "tile": "3C"})
    return Analysis("running", (MoveAnalysis(0, 1, (0.54, 0.46), best, 0.06, "mistake"),))


@routes.post(
    "/analysis",
    "requestAnalysis",
    Answer(Analysis, _queued, status=202, description="The analysis, as far as it has got."),
    problems=[*_OF_A_FINISHED_GAME, "not_a_player", "too_many_analyses"],
)
async def ask_for_an_analysis(
    game_id: str, analyses: Service[Analyses], caller: Player
) -> Response:
    """As a player of a finished game, have it analysed. A game is analysed once, so asking again
    changes nothing and counts toward no limit."""
    return answer(await analyses.ask(caller, game_id), 202)


@routes.get(
    "/analysis",
    "getAnalysis",
    Answer(Analysis, _running, headers=("ETag",)),
    problems=[*_OF_A_FINISHED_GAME, "analysis_not_found"],
)
async def read_an_analysis(
    game_id: str,
    request: Request,
    analyses: Service[Analyses],
    viewer: Viewer,
    invite: Invite = None,
) -> Response:
    """For anyone who can see the game. `moves` grows about once a second until it is `done`."""
    body = await analyses.read(game_id, viewer, invite)
    return tagged(request, etag_of(body), lambda: body)
