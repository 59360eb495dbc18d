"""Searching for players, and reading what they wrote and what games did to their ratings."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from app.db.database import Database, Row
from app.db.schema.games import chat, invitations, seats
from app.db.schema.players import kept_bans, players, rating_changes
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

    async def last_lines(
        self, player_id: str, reader: str, game_id: str | None, most: int
    ) -> Sequence[Row]:
        """A player's, oldest first: in one game, or in any where `reader` sits or is invited."""
        readers = sa.union(
            *(sa.select(t.c.game_id).where(t.c.player_id == reader) for t in (seats, invitations))
        )
        where = chat.c.game_id == game_id if game_id else chat.c.game_id.in_(readers)
        query = _LINES.where(chat.c.player_id == player_id, where)
        newest = query.order_by(chat.c.game_id.desc(), chat.c.seq.desc()).limit(most)
        return (await self._database.rows(newest))[::-1]

    async def rating_changes(self, player_id: str, after: int, most: int) -> Sequence[Row]:
        columns = rating_changes.c
        query = sa.select(rating_changes).where(
            columns.player_id == player_id, columns.number > after
        )
        return await self._database.rows(query.order_by(columns.number).limit(most), "jobs")
