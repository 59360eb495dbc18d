"""What finished games do to their players' figures, and the changes of rating that they leave."""

from collections.abc import Mapping, Sequence, Set

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.players import players, rating_changes, resignation_wins
from app.games.store.rows import ChangeRow, ResultEffects
from app.players.ratings import NEW_RATING, Rating, Ratings, rate_forfeit, rate_without
from app.runtime.clock import DAY, Millis

_player = sa.bindparam("player", type_=sa.Text)
_SET_FIGURES = players.update().where(players.c.id == _player)
_LAST = sa.select(sa.func.max(rating_changes.c.number)).where(rating_changes.c.player_id == _player)
ADD_CHANGE = rating_changes.insert().values(
    player_id=_player, number=sa.func.coalesce(_LAST.scalar_subquery(), 0) + 1
)
"""Adds to the history of a `player` whose row is locked."""


async def write_result(
    database: Database,
    connection: AsyncConnection,
    change: ChangeRow,
    result: ResultEffects,
    locked: Mapping[str, Row],
) -> None:
    """A player whose row has been deleted by hand counts as new, and is left out."""
    ranks = result.ranks
    found = {player: locked[player] for player in ranks if player in locked}
    before = {
        player: Rating(row.mu, row.sigma, row.rating)
        for player, row in found.items()
        if row.rating is not None
    }
    after: Ratings = {}
    earned_nothing: Set[str] = ranks.keys()
    if result.is_rated and result.is_early_forfeit:
        after = rate_forfeit(ranks, before)
    elif result.is_rated:
        repeats = await _repeated_resignations(database, connection, result, change.at)
        after = rate_without(ranks, before, repeats)
        earned_nothing = {p for p in ranks if all((p, q) in repeats for q in ranks.keys() - {p})}

    figures, history = [], []
    for player, row in found.items():
        won = ranks[player] == 1
        values = {"games_played": row.games_played + 1, "games_won": row.games_won + won}
        if new := after.get(player):
            wins = row.rated_wins + (won and player not in earned_nothing)
            values |= {**new._asdict(), "rated_games": row.rated_games + 1, "rated_wins": wins}
            old = NEW_RATING if row.rating is None else row.rating
            game = {"game_id": change.game_id, "at": change.at}
            if row.standing != "deleted":
                history.append({"player": player, "before": old, "after": new.rating, **game})
        figures.append({"player": player, **values})
    if figures:
        await connection.execute(_SET_FIGURES, figures)
    if history:
        await connection.execute(ADD_CHANGE, history)


async def _repeated_resignations(
    database: Database, connection: AsyncConnection, result: ResultEffects, now: Millis
) -> set[tuple[str, str]]:
    """Each winner and resigner for whom this is not the first time in a day. It notes the rest."""
    ranks, columns = result.ranks, resignation_wins.c
    wins = {(p, q) for p in ranks for q in result.resigned & ranks.keys() if ranks[p] < ranks[q]}
    if not wins:
        return set()
    pair = sa.tuple_(columns.player_id, columns.resigner)
    lately = sa.select(*pair.clauses).where(pair.in_(sorted(wins)), columns.expires_at > now)
    repeats = {(winner, resigner) for winner, resigner in await connection.execute(lately)}
    if rows := [
        {"player_id": p, "resigner": q, "expires_at": now + DAY} for p, q in wins - repeats
    ]:
        await connection.execute(database.upsert(resignation_wins), rows)
    return repeats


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
