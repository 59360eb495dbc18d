"""Players and their tokens."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from hashlib import sha256
from typing import Any, TypeAlias

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.database import Database, Row
from app.db.schema.games import OPEN, chat, former_seats, games, invitations, no_shows, seats
from app.db.schema.players import (
    blocks,
    ended_tokens,
    kept_bans,
    players,
    rating_changes,
    resignation_wins,
    tokens,
    visits,
)
from app.db.schema.presence import presence
from app.players.store.acts import Act, log_act
from app.players.store.keys import hold_key
from app.players.store.mail import Purpose, follow_change, live_code
from app.players.store.tokens import Cause, NewToken, add_token, end_tokens, make_room_for_a_token
from app.runtime.clock import now

PLAYER_CHANGED = "player"
"""The notice that a player's name, standing or tokens changed. Its part is their id."""
NOT_BANNED = {"standing": "active", "ban_reason": None, "banned_until": None}
NOT_MUTED = {"muted": False, "mute_reason": None, "muted_until": None}
NO_ADDRESS = {"email": None, "email_key": None, "pending_email": None}

_PUBLIC = (players.c.id, players.c.name, players.c.kind, players.c.standing)
_OWNER = (
    sa.select(*_PUBLIC, players.c.username, players.c.subject, players.c.moderator, tokens.c.scope)
    .add_columns(players.c.ban_reason, players.c.banned_until)
    .join(tokens)
    .where(tokens.c.hash == sa.bindparam("hash"))
)
_WITH_KEPT_BAN = sa.select(players).join(kept_bans, kept_bans.c.player_id == players.c.id)
_GONE_WITH_A_PLAYER = (
    *(blocks.c.blocked_id, resignation_wins.c.player_id),
    *(table.c.player_id for table in (blocks, former_seats, rating_changes, no_shows, presence)),
)


OnDeparture: TypeAlias = Callable[[Database, AsyncConnection, str, bool], Awaitable[None]]
"""Runs in the transaction that bans or deletes a player. It is given their id, and whether what
they wrote is to be erased."""


class UsernameTaken(Exception):
    pass


class PlayerStore:
    def __init__(self, database: Database, on_departure: OnDeparture) -> None:
        self._database, self._on_departure = database, on_departure

    async def create(self, player_id: str, name: str, kind: str, token: NewToken) -> None:
        async def work(connection: AsyncConnection) -> None:
            await connection.execute(players.insert(), _new_player(player_id, name, kind))
            await add_token(connection, player_id, token)

        await self._database.transact(work)

    async def sign_in(self, act: Act, subject: str, name: str, kind: str, token_hash: str) -> Row:
        """A subject's player. If there is none, the act's `target` is made, and the act is logged.

        A player who is banned, or was when they were deleted, gets no token.
        """
        theirs = sa.select(players).where(players.c.subject == subject).with_for_update()
        player = _new_player(act.target, name, kind) | {"subject": subject}
        barred = _WITH_KEPT_BAN.where(kept_bans.c.hash == _ban_hash("subject", subject))

        async def work(connection: AsyncConnection) -> Row:
            await hold_key(connection, act.actor)
            while (row := (await connection.execute(theirs)).first()) is None:
                if deleted := (await connection.execute(barred)).first():
                    return deleted
                await connection.execute(self._database.insert_if_new(players), player)
            if row.standing == "active":
                await make_room_for_a_token(connection, row.id)
                await add_token(
                    connection, row.id, NewToken(token_hash, "play", key_name=act.actor)
                )
            if row.id == act.target:
                await log_act(connection, act)
            return row

        return await self._database.transact(work)

    async def by_id(self, player_id: str) -> Row | None:
        return await self._one(players.c.id == player_id)

    async def by_username(self, key: str) -> Row | None:
        return await self._one(players.c.username_key == key)

    async def by_token(self, token_hash: str) -> Row | None:
        return await self._database.row(_OWNER, hash=token_hash)

    async def why_ended(self, token_hash: str) -> Cause | None:
        query = sa.select(ended_tokens.c.cause).where(ended_tokens.c.hash == token_hash)
        return row.cause if (row := await self._database.row(query)) else None

    async def people(self, ids: Collection[str]) -> Sequence[Row]:
        query = sa.select(*_PUBLIC).where(self._database.among(players.c.id, ids))
        return await self._database.rows(query)

    async def live_tokens(self, hashes: Collection[str]) -> dict[str, tuple[str, str]]:
        """By hash, each one's scope and its player's name. A banned player's are left out."""
        query = sa.select(tokens.c.hash, tokens.c.scope, players.c.name).join(players)
        query = query.where(players.c.standing == "active")
        rows = await self._database.rows(query.where(self._database.among(tokens.c.hash, hashes)))
        return {row.hash: (row.scope, row.name) for row in rows}

    async def tokens_of(self, player_id: str) -> Sequence[Row]:
        query = sa.select(tokens).where(tokens.c.player_id == player_id)
        return await self._database.rows(query.order_by(tokens.c.created_at.desc()))

    async def best(self, kind: str, below: tuple[int, str] | None, most: int) -> Sequence[Row]:
        rated = (players.c.rating.is_not(None), players.c.standing == "active")
        query = sa.select(players).where(players.c.kind == kind, *rated)
        if below:
            query = query.where(sa.tuple_(players.c.rating, players.c.id) < below)
        order = (players.c.rating.desc(), players.c.id.desc())
        return await self._database.rows(query.order_by(*order).limit(most))

    async def log_in(self, player_id: str, password_hash: str, token: NewToken) -> bool:
        """Add a token, unless the password that was checked has been changed meanwhile."""

        async def work(connection: AsyncConnection) -> bool:
            row = await _lock(connection, player_id)
            if not row or (row.password_hash, row.standing) != (password_hash, "active"):
                return False
            await make_room_for_a_token(connection, player_id)
            await add_token(connection, player_id, token)
            return True

        return await self._database.transact(work)

    async def record_visits(self, ids: Collection[str]) -> None:
        async def work(connection: AsyncConnection) -> None:
            at, among = now(), self._database.among
            # The lock keeps a player from being pruned meanwhile.
            here = sa.select(players.c.id).where(among(players.c.id, ids)).order_by(players.c.id)
            if found := (await connection.scalars(here.with_for_update(key_share=True))).all():
                await connection.execute(visits.delete().where(among(visits.c.player_id, found)))
                await connection.execute(
                    visits.insert(), [{"player_id": id, "at": at} for id in found]
                )

        await self._database.transact(work, "jobs")

    async def record_uses(self, hashes: Collection[str]) -> None:
        """A token that is being ended is passed over, so this waits for no lock."""
        used = sa.select(tokens.c.hash).where(self._database.among(tokens.c.hash, hashes))
        free = used.with_for_update(key_share=True, skip_locked=True).cte("free")
        update = tokens.update().where(tokens.c.hash.in_(sa.select(free))).values(used_at=now())
        await self._database.write(update.returning(tokens.c.hash), "jobs")

    async def lift_ended_bans(self) -> Sequence[str]:
        """Gives the ids of the players who are no longer banned."""
        ended = players.c.banned_until <= now()
        lift = players.update().where(ended).values(NOT_BANNED).returning(players.c.id)

        async def work(connection: AsyncConnection) -> Sequence[str]:
            ids = (await connection.scalars(lift)).all()
            for id in ids:
                await self._database.notify(connection, (PLAYER_CHANGED, id))
            return ids

        is_due = await self._database.row(sa.select(players.c.id).where(ended).limit(1))
        return await self._database.transact(work) if is_due else ()

    async def narrow_token(self, player_id: str, token_hash: str) -> None:
        async def work(connection: AsyncConnection) -> None:
            narrow = tokens.update().where(tokens.c.hash == token_hash).values(scope="play")
            await connection.execute(narrow)
            await self._database.notify(connection, (PLAYER_CHANGED, player_id))

        await self._database.transact(work)

    async def end_tokens(
        self, player_id: str, only: str | None, why: Cause, act: Act | None
    ) -> None:
        """End the token that has this hash, or all of them."""
        which = tokens.c.hash == only if only else tokens.c.player_id == player_id

        async def work(connection: AsyncConnection) -> None:
            await end_tokens(connection, which, why)
            await log_act(connection, act)
            await self._database.notify(connection, (PLAYER_CHANGED, player_id))

        await self._database.transact(work)

    async def update(
        self,
        player_id: str,
        values: Mapping[str, Any],
        *,
        token_hash: str | None,
        act: Act | None,
        erase_chat: bool,
    ) -> Row | None:
        """Change a player, who asks with a token, or for whom an operator acts.

        A new password ends all their other tokens, and a deletion ends every one. Returns None if
        the player has been deleted meanwhile, or the token no longer works.
        """

        async def work(connection: AsyncConnection) -> Row | None:
            if (old := await _lock(connection, player_id)) is None or old.standing == "deleted":
                return None
            if token_hash and (
                old.standing == "banned"
                or not await connection.scalar(_OWNER, {"hash": token_hash})
            ):
                return None
            row = await self._change(connection, old, values, token_hash, erase_chat=erase_chat)
            await log_act(connection, act)
            return row

        try:
            row = await self._database.transact(work)
        except sa.exc.IntegrityError:
            raise UsernameTaken from None
        if erase_chat or "email" in values:
            await self._database.wipe_erased()
        return row

    async def has_code(self, code_hash: str, purpose: Purpose) -> bool:
        return await self._database.row(live_code(code_hash, purpose)) is not None

    async def update_by_code(
        self, code_hash: str, purpose: Purpose, values_for: Callable[[Row], Mapping[str, Any]]
    ) -> Row | None:
        """Change the player to whom a code was mailed. None if the code is no good."""

        async def work(connection: AsyncConnection) -> Row | None:
            player_id = await connection.scalar(live_code(code_hash, purpose))
            old = await _lock(connection, player_id) if player_id else None
            # Codes are deleted under their player's lock, so only now is this one sure.
            if old is None or not await connection.scalar(live_code(code_hash, purpose)):
                return None
            return await self._change(connection, old, values_for(old))

        return await self._database.transact(work)

    async def with_kept_ban(self, player_id: str, username_key: str) -> Row | None:
        """The player who was deleted while banned, and has this id or had this username."""
        by_username = kept_bans.c.hash == _ban_hash("username", username_key)
        either = by_username | (kept_bans.c.player_id == player_id)
        return await self._database.row(_WITH_KEPT_BAN.where(either))

    async def lift_kept_ban(self, act: Act) -> None:
        async def work(connection: AsyncConnection) -> None:
            theirs = kept_bans.delete().where(kept_bans.c.player_id == act.target)
            if (await connection.execute(theirs)).rowcount:
                await log_act(connection, act)

        await self._database.transact(work)

    async def _change(
        self,
        connection: AsyncConnection,
        old: Row,
        values: Mapping[str, Any],
        token_to_keep: str | None = None,
        *,
        erase_chat: bool = False,
    ) -> Row:
        """`old` is the player's row, which is locked."""
        if "password_hash" in values:  # Whoever knew the old one may have asked for that address.
            values = {"pending_email": None, **values}
        update = players.update().where(players.c.id == old.id).values(values)
        row = (await connection.execute(update.returning(players))).one()
        if row.username_key and row.username_key != old.username_key:
            await _check_not_barred(connection, row.username_key)
        theirs = tokens.c.player_id == old.id
        if row.standing == "deleted":
            await end_tokens(connection, theirs, "deleted")
        elif row.password_hash != old.password_hash:
            others = theirs & (tokens.c.hash != (token_to_keep or ""))
            await end_tokens(connection, others, "password_changed")
        if erase_chat:
            await connection.execute(chat.delete().where(chat.c.player_id == old.id))
        if row.standing != "active":
            await self._on_departure(self._database, connection, old.id, erase_chat)
            await _wake_their_games(connection, old.id)
        if row.standing == "deleted":
            await _clear_up_after(connection, old)
        await follow_change(self._database, connection, old, row, values)
        await self._database.notify(connection, (PLAYER_CHANGED, old.id))
        return row

    async def _one(self, condition: sa.ColumnElement[bool]) -> Row | None:
        return await self._database.row(sa.select(players).where(condition))


async def _lock(connection: AsyncConnection, player_id: str) -> Row | None:
    query = sa.select(players).where(players.c.id == player_id).with_for_update()
    return (await connection.execute(query)).first()


def _new_player(player_id: str, name: str, kind: str) -> dict[str, object]:
    figures = {"standing": "active", "rated_games": 0, "games_played": 0, "games_won": 0}
    return {"id": player_id, "name": name, "kind": kind, "created_at": now(), **figures}


async def _clear_up_after(connection: AsyncConnection, deleted: Row) -> None:
    """`deleted` is the player as they were. A ban on their username or subject outlives them."""
    for column in _GONE_WITH_A_PLAYER:
        await connection.execute(sa.delete(column.table).where(column == deleted.id))
    for kind, name in (("username", deleted.username_key), ("subject", deleted.subject)):
        if name and deleted.standing == "banned":
            ban = {"hash": _ban_hash(kind, name), "player_id": deleted.id}
            await connection.execute(kept_bans.insert(), ban | {"expires_at": deleted.banned_until})


async def _check_not_barred(connection: AsyncConnection, username_key: str) -> None:
    barred = kept_bans.c.hash == _ban_hash("username", username_key)
    if await connection.scalar(sa.select(kept_bans.c.player_id).where(barred)):
        raise UsernameTaken


def _ban_hash(kind: str, name: str) -> str:
    return sha256(f"{kind}:{name}".encode()).hexdigest()


async def _wake_their_games(connection: AsyncConnection, player_id: str) -> None:
    """Make their games due, so that their seats are given up even if this process dies now."""
    theirs = sa.union(
        sa.select(seats.c.game_id).where(seats.c.player_id == player_id, seats.c.status.in_(OPEN)),
        sa.select(invitations.c.game_id).where(invitations.c.player_id == player_id),
    )
    in_order = sa.select(games.c.id).where(games.c.id.in_(theirs)).order_by(games.c.id)
    ids = (await connection.scalars(in_order.with_for_update(key_share=True, of=games))).all()
    await connection.execute(games.update().where(games.c.id.in_(ids)).values(due_at=0))
