"""Changes of rating, by game and by player."""

from fastapi import Response

from app.games import examples
from app.games.rating_history import RatingChanges
from app.games.routes.parameters import Invite
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer
from app.http.routing import Answer, Routes, Service
from app.players.auth import Viewer
from app.players.tokens import id_of
from boardroom.wire.ratings import GameRatings, RatingHistory

routes = Routes("ratings", "What rated games have done to ratings.", "/v1")

Changes = Service[RatingChanges]


@routes.get(
    "/games/{game_id}/ratings",
    "getGameRatings",
    Answer(GameRatings, examples.game_ratings),
    problems=["game_not_found", "game_not_finished"],
)
async def read_a_games_ratings(
    game_id: str, changes: Changes, viewer: Viewer, invite: Invite = None
) -> Response:
    """Each seat's rating before and after a finished game."""
    return answer(await changes.of_game(game_id, id_of(viewer), invite))


@routes.get(
    "/players/{player_id}/ratings",
    "listRatingChanges",
    Answer(RatingHistory, examples.rating_history),
    problems=["player_not_found"],
)
async def list_a_players_ratings(
    player_id: str, changes: Changes, _: Viewer, cursor: Cursor = None, limit: Limit = DEFAULT_PAGE
) -> Response:
    """A player's rating changes, newest first."""
    return answer(await changes.of_player(player_id, cursor, limit))
