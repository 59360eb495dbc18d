"""Reading a game's changes. Only this knows whether they are in `changes` or in the archive.

Archiving leaves the last archived change in `changes`, without its move and events, and any later
ones. It happens in one transaction and for good, so whatever is missed in `changes` is then sure to
be in the archive, unless the game has been pruned.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import starmap
from typing import Any

import sqlalchemy as sa

from app.db.database import Database
from app.db.schema.games import archives, changes, chat
from app.games.store.packing import Wanted, unpack
from app.games.store.rows import ChangeRow, StoredChange
from app.runtime.damage import reading

NO_EVENTS = "[]"
"""Marks the change that archiving leaves. Every other has events."""

_CHAT_EVENT = 'chat"'
"""The end of the `type` of either kind of chat."""

_FEW = 16
"""Changes of one game that a shared query reads."""

_game, _number = sa.bindparam("game", type_=sa.Text), sa.bindparam("number", type_=sa.Integer)
_WITH_CHAT = sa.select(changes, chat.c.text).outerjoin(
    chat, sa.and_(chat.c.game_id == changes.c.game_id, chat.c.seq == changes.c.seq)
)
_OF_GAME = _WITH_CHAT.where(changes.c.game_id == _game)
_is_a_move, _in_order = changes.c.move.is_not(None), changes.c.seq
_PAGE = (
    _OF_GAME.where(changes.c.seq.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(_in_order)
    .limit(sa.bindparam("most"))
)
_MOVES = _OF_GAME.where(_is_a_move, changes.c.seq <= sa.bindparam("last")).order_by(_in_order)
_MOVE = _OF_GAME.where(_is_a_move, changes.c.moves_played - 1 == _number)
_POSITION = _OF_GAME.where(changes.c.moves_played == _number).order_by(_in_order.desc()).limit(1)
_ARCHIVE = sa.select(archives.c.data).where(archives.c.game_id == _game)
_CHAT = sa.select(chat.c.seq, chat.c.text).where(
    chat.c.game_id == _game, chat.c.seq.between(sa.bindparam("first"), sa.bindparam("last"))
)

_NEWS_ON_POSTGRES = f"""
SELECT news.* FROM unnest($1::text[], $2::int[]) AS asked (game, after), LATERAL (
    SELECT {", ".join(ChangeRow._fields)} FROM changes
    WHERE game_id = asked.game AND seq > asked.after ORDER BY seq LIMIT {_FEW}
) AS news
"""


class ChangeStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def changes(
        self, game_id: str, after: int, upto: int, most: int
    ) -> Sequence[StoredChange]:
        """In order, with no gap."""
        rows = await self._rows(_PAGE, game=game_id, first=after + 1, last=upto, most=most)
        if rows and rows[0].events != NO_EVENTS:
            return rows
        found = await self._archived(game_id, lambda seq, _: after < seq <= upto, most)
        if any(_CHAT_EVENT in row.events for row in found):
            first, last = found[0].seq, found[-1].seq
            lines = await self._database.rows(_CHAT, game=game_id, first=first, last=last)
            said = {line.seq: line.text for line in lines}
            found = [row._replace(text=said.get(row.seq)) for row in found]
        return (found + rows[1:])[:most]

    async def news(self, after: Mapping[str, int]) -> dict[str, list[StoredChange]]:
        """For many games in one query, the next few changes after a `seq`.

        A game is left out if `changes` must be asked: for chat, for an archive, or on SQLite.
        """
        if (own := self._database.own) is None:
            return {}
        work = partial(own.fetch, _NEWS_ON_POSTGRES, list(after), list(after.values()))
        found: dict[str, list[StoredChange]] = {}
        incomplete = set()
        for row in sorted(starmap(StoredChange, await self._database.attempt(work))):
            found.setdefault(row.game_id, []).append(row)
            if row.events == NO_EVENTS or _CHAT_EVENT in row.events:
                incomplete.add(row.game_id)
        return {game_id: rows for game_id, rows in found.items() if game_id not in incomplete}

    async def move(self, game_id: str, number: int) -> StoredChange | None:
        rows = await self._rows(_MOVE, game=game_id, number=number)
        rows = rows or await self._archived(game_id, lambda _, played: played == number + 1)
        return next((row for row in rows if row.move), None)

    async def position(self, game_id: str, moves_played: int) -> StoredChange | None:
        """The last change before the next move."""
        rows = await self._rows(_POSITION, game=game_id, number=moves_played)
        rows = rows or await self._archived(game_id, lambda _, played: played == moves_played)
        return rows[-1] if rows else None

    async def moves(self, game_id: str, upto: int) -> Sequence[StoredChange]:
        rows = await self._rows(_MOVES, game=game_id, last=upto)
        if not rows or rows[0].moves_played != 1:
            rows = await self._archived(game_id, lambda seq, _: seq <= upto) + rows
        return [row for row in rows if row.move]

    async def last_moves(self, game_ids: Collection[str]) -> dict[str, dict[int, int]]:
        """For games in play, which are never archived: the number of each seat's last move."""
        whose = changes.c.game_id, changes.c.seat
        query = sa.select(*whose, sa.func.max(changes.c.moves_played) - 1).where(
            self._database.among(changes.c.game_id, game_ids), changes.c.move.is_not(None)
        )
        found: dict[str, dict[int, int]] = {}
        for game_id, seat, number in await self._database.rows(query.group_by(*whose), "jobs"):
            found.setdefault(game_id, {})[seat] = number
        return found

    async def _rows(self, query: sa.Executable, **values: Any) -> list[StoredChange]:
        return list(map(StoredChange._make, await self._database.rows(query, **values)))

    async def _archived(
        self, game_id: str, wanted: Wanted, most: int | None = None
    ) -> list[StoredChange]:
        archive = await self._database.row(_ARCHIVE, game=game_id)
        with reading("game", game_id):
            rows = unpack(game_id, archive.data, wanted, most) if archive else ()
        return [StoredChange(*row) for row in rows]
