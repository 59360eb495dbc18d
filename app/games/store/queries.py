"""Reading games and their changes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from app.db.database import Database, Row
from app.db.schema.games import LABEL, OPEN, changes, chat, games, invitations, seats
from app.db.schema.players import blocks, players

_game = sa.bindparam("game", type_=sa.Text)
_LABEL = sa.select(chat.c.text).where(chat.c.game_id == games.c.id, chat.c.seq == LABEL)
# An outer join, so that a game whose last change is missing is found to be damaged.
_LATEST = sa.select(
    *(games.c.id, games.c.status, games.c.setup, games.c.seq, changes.c.at, changes.c.snapshot),
    *(games.c.orders, games.c.orders_version),
    _LABEL.scalar_subquery().label("label"),
).outerjoin(changes, sa.and_(changes.c.game_id == games.c.id, changes.c.seq == games.c.seq))
_ONE = _LATEST.where(games.c.id == _game)


@dataclass(frozen=True, slots=True)
class Search:
    """Which games to list."""

    limit: int
    status: str | None = None
    ruleset: str | None = None
    player: str | None = None
    must_move: bool = False
    """Only games in which `player` must move."""
    before: str | None = None
    viewer: str | None = None
    """Private games are listed only by `player`, and only those in which `viewer` sits."""
    everything: bool = False
    """Every private game too, for an operator."""
    invited: bool = False
    """Only games that hold a seat for `viewer`."""
    tournament: str | None = None


class GameStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        among, nothing = database.among, sa.null()
        self._invitations = sa.select(invitations).where(among(invitations.c.player_id, "players"))
        self._seqs_and_names = sa.union_all(
            sa.select(games.c.id, games.c.seq, nothing, nothing).where(among(games.c.id, "games")),
            sa.select(players.c.id, nothing, players.c.name, players.c.standing).where(
                among(players.c.id, "players")
            ),
        )

    async def latest(self, game_id: str) -> Row | None:
        """A game's set-up, with the snapshot of its last change."""
        return await self._database.row(_ONE, game=game_id)

    async def latest_of(self, ids: Collection[str]) -> Sequence[Row]:
        return await self._database.rows(_LATEST.where(self._database.among(games.c.id, ids)))

    async def tournament_of(self, game_id: str) -> str | None:
        query = sa.select(games.c.tournament_id).where(games.c.id == game_id)
        return row.tournament_id if (row := await self._database.row(query)) else None

    async def id_for_request(self, key: str) -> str | None:
        row = await self._database.row(sa.select(games.c.id).where(games.c.request_key == key))
        return row.id if row else None

    async def search(self, search: Search) -> Sequence[Row]:
        """Newest first."""
        query, newest = _LATEST, games.c.id
        status: sa.ColumnElement[str] = games.c.status
        if search.player is not None:
            query = query.join(seats).where(seats.c.player_id == search.player)
            newest, status = seats.c.game_id, seats.c.status
            if search.player != search.viewer and not search.everything:
                query = query.where(seats.c.seated)
        if search.invited:
            query = query.join(invitations, invitations.c.game_id == games.c.id)
            newest, status = invitations.c.game_id, _filter(games.c.status, search)
            query = query.where(invitations.c.player_id == search.viewer, status == "waiting")
        if search.must_move:
            query = query.where(status == "playing", games.c.to_act == search.player)
        if search.status:
            query = query.where(status == search.status)
        if search.ruleset:
            query = query.where(_filter(games.c.ruleset, search) == search.ruleset)
        if search.tournament:
            query = query.where(games.c.tournament_id == search.tournament)
        if search.before:
            query = query.where(newest < search.before)
        if not (search.everything or search.invited):
            query = query.where(_visible(search))
        return await self._database.rows(query.order_by(newest.desc()).limit(search.limit))

    async def versions(self, ids: Collection[str]) -> Sequence[Row]:
        """Each game's `id` and `seq`."""
        query = sa.select(games.c.id, games.c.seq).where(self._database.among(games.c.id, ids))
        return await self._database.rows(query)

    async def seqs_and_names(self, ids: set[str], people: set[str]) -> dict[str, object]:
        """By id: a game's `seq`, and a player's name with whether they are gone."""
        rows = await self._database.rows(
            self._seqs_and_names, games=list(ids), players=list(people)
        )
        return {
            id: seq if name is None else (name, standing != "active")
            for id, seq, name, standing in rows
        }

    async def open_seats(self, players: Collection[str]) -> Sequence[Row]:
        """The `game_id` and `player_id` of each seat that they have in an unfinished game."""
        theirs = self._database.among(seats.c.player_id, players)
        query = sa.select(seats.c.game_id, seats.c.player_id).where(
            theirs, seats.c.status.in_(OPEN)
        )
        return await self._database.rows(query)

    async def blocks(self, by: Collection[str], of: Collection[str]) -> set[tuple[str, str]]:
        """Each block of one of these players by one of those: the blocker, and then the blocked."""
        among, pair = self._database.among, (blocks.c.player_id, blocks.c.blocked_id)
        query = sa.select(*pair).where(among(pair[0], by), among(pair[1], of))
        return {(blocker, blocked) for blocker, blocked in await self._database.rows(query)}

    async def invitations(self, invited: Collection[str]) -> dict[str, dict[str, int]]:
        """By player and then by game, the `seq` at which each seat was held for them."""
        found: dict[str, dict[str, int]] = {}
        for row in await self._database.rows(self._invitations, "presence", players=list(invited)):
            found.setdefault(row.player_id, {})[row.game_id] = row.seq
        return found

    async def holding_a_seat_for(self, player: str) -> list[str]:
        query = sa.select(invitations.c.game_id).where(invitations.c.player_id == player)
        return [row.game_id for row in await self._database.rows(query)]


def _filter(column: sa.ColumnElement[str], search: Search) -> sa.ColumnElement[str]:
    """A player's games should be found through their few seats. SQLite would rather use an index
    on this column and walk every public game, so an expression hides the column from it."""
    return column if search.player is None and not search.invited else column.concat("")


def _visible(search: Search) -> sa.ColumnElement[bool]:
    public = _filter(games.c.visibility, search) == "public"
    if search.player is None or search.viewer is None:
        return public
    if search.player == search.viewer:
        return sa.true()
    own = seats.alias("own")
    return public | sa.exists().where(own.c.game_id == games.c.id, own.c.player_id == search.viewer)
