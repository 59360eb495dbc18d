"""Searching for players, and reading what they wrote and what games did to their ratings."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from app.db.database import Database, Row, any_row
from app.db.schema.games import chat, former_seats, invitations, seats
from app.db.schema.players import kept_bans, players, rating_changes
from boardroom.wire.games import MAX_COUNT
from boardroom.wire.text import skeleton

_LINES = sa.select(chat, players.c.name).outerjoin(players, players.c.id == chat.c.player_id)
_PLACE = sa.tuple_(chat.c.game_id, chat.c.seq)


@dataclass(frozen=True, slots=True)
class PlayerSearch:
    text: str = ""
    """Part of a name or a username, or a whole id or subject."""
    banned: bool = False
    moderators: bool = False


class PeopleStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def search(
        self, search: PlayerSearch, after: str, most: int, *, by_subject: bool
    ) -> Sequence[Row]:
        query = sa.select(players).where(players.c.id > after)
        if text := search.text:
            # A database may fold the case of ASCII letters only.
            spellings = {text, text.lower(), text.upper(), text.title(), text.capitalize()}
            ways = [players.c.name.icontains(each, autoescape=True) for each in sorted(spellings)]
            ways.append(players.c.id == text.lower())
            if key := skeleton(text):
                ways.append(players.c.username_key.contains(key, autoescape=True))
            if by_subject:
                ways.append(players.c.subject == text)
            query = query.where(sa.or_(*ways))
        if search.banned:
            still_banned = players.c.id.in_(sa.select(kept_bans.c.player_id))
            query = query.where((players.c.standing == "banned") | still_banned)
        else:
            query = query.where(players.c.standing != "deleted")
        if search.moderators:
            query = query.where(players.c.moderator)
        return await self._database.rows(query.order_by(players.c.id).limit(most), "jobs")

    async def chat_of_game(self, game_id: str, after: int, most: int) -> Sequence[Row]:
        query = _LINES.where(chat.c.game_id == game_id, chat.c.seq > after)
        return await self._database.rows(query.order_by(chat.c.seq).limit(most))

    async def chat_of_player(
        self, player_id: str, after: tuple[str, int], most: int
    ) -> Sequence[Row]:
        query = _LINES.where(chat.c.player_id == player_id, after < _PLACE)
        return await self._database.rows(query.order_by(*_PLACE.clauses).limit(most), "jobs")

    async def was_at(self, player_id: str, game_id: str) -> bool:
        tables = _tables_of(player_id)
        return bool(await self._database.row(sa.select(tables).where(tables.c.game_id == game_id)))

    async def lines_shown(
        self, author: str, reader: str, first_from: str | None, most: int
    ) -> Sequence[Row]:
        """What an author wrote at tables while a reader was there or before, oldest first. If
        there is too much, the latest is kept, and one game's before the others'."""
        tables = _tables_of(reader)
        shown = any_row(tables.c.game_id == chat.c.game_id, chat.c.seq <= tables.c.seq)
        order = (chat.c.game_id != (first_from or ""), chat.c.game_id.desc(), chat.c.seq.desc())
        query = _LINES.where(chat.c.player_id == author, shown).order_by(*order).limit(most)
        return sorted(await self._database.rows(query), key=lambda row: (row.game_id, row.seq))

    async def rating_changes(self, player_id: str, after: int, most: int) -> Sequence[Row]:
        columns = rating_changes.c
        query = sa.select(rating_changes).where(
            columns.player_id == player_id, columns.number > after
        )
        return await self._database.rows(query.order_by(columns.number).limit(most), "jobs")


def _tables_of(player_id: str) -> sa.Subquery:
    """Each game in which a player has or had a place, with the last `seq` that they could read."""
    to_the_end = sa.literal_column(str(MAX_COUNT), sa.Integer).label("seq")
    present = (
        sa.select(table.c.game_id, to_the_end).where(table.c.player_id == player_id)
        for table in (seats, invitations)
    )
    past = sa.select(former_seats.c.game_id, former_seats.c.seq)
    return sa.union_all(*present, past.where(former_seats.c.player_id == player_id)).subquery()
