"""What finished games do to their players' figures, and the changes of rating that they leave."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.players import players, rating_changes
from app.games.store.rows import ChangeRow, ResultEffects
from app.players.ratings import NEW_RATING, Rating

_SET_FIGURES = players.update().where(players.c.id == sa.bindparam("player"))


async def write_result(
    connection: AsyncConnection, change: ChangeRow, result: ResultEffects, locked: Mapping[str, Row]
) -> None:
    """A player whose row has been deleted by hand counts as new, and is left out."""
    found = {player: locked[player] for player in result.won if player in locked}
    before = {
        player: Rating(row.mu, row.sigma, row.rating)
        for player, row in found.items()
        if row.rating is not None
    }
    after = result.rate(before) if result.rate else {}
    figures, history = [], []
    for player, row in found.items():
        won = result.won[player]
        values = {"games_played": row.games_played + 1, "games_won": row.games_won + won}
        if new := after.get(player):
            number, wins = (
                row.rated_games + 1,
                row.rated_wins + (won and not result.is_early_forfeit),
            )
            values |= {**new._asdict(), "rated_games": number, "rated_wins": wins}
            points = {
                "before": NEW_RATING if row.rating is None else row.rating,
                "after": new.rating,
            }
            game = {"game_id": change.game_id, "at": change.at}
            if row.standing != "deleted":
                history.append({"player_id": player, "number": number, **game, **points})
        figures.append({"player": player, **values})
    if figures:
        await connection.execute(_SET_FIGURES, figures)
    if history:
        await connection.execute(rating_changes.insert(), history)


class RatingStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of_game(self, game_id: str) -> Sequence[Row]:
        return await self._database.rows(
            sa.select(rating_changes).where(rating_changes.c.game_id == game_id)
        )

    async def of_player(self, player: str, before: int | None, most: int) -> Sequence[Row]:
        """Newest first, from before the one with this `number`."""
        query = sa.select(rating_changes).where(rating_changes.c.player_id == player)
        if before is not None:
            query = query.where(rating_changes.c.number < before)
        return await self._database.rows(query.order_by(rating_changes.c.number.desc()).limit(most))
