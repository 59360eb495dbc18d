"""What anyone may know about players: profiles and the leaderboard."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from app.db.database import Row
from app.players.names import DELETED_NAME
from app.players.ratings import NEW_RATING
from app.players.store import PlayerStore
from boardroom.bots.house import HOUSE_BOTS
from boardroom.wire.players import Kind, Leaderboard, Player, Profile
from boardroom.wire.problems import Refusal

HOUSE = "house:"
"""A house bot's id is this, then its name. It has no row."""


PLAYER_ID = re.compile("[0-9a-f]{16}")
_CURSOR = re.compile(rf"(-?[0-9]{{1,9}})\.({PLAYER_ID.pattern})")


@dataclass(frozen=True, slots=True)
class Person:
    """The holder of a seat."""

    player: Player
    gone: bool = False
    """Deleted or banned."""


def house_bot(player_id: str) -> Person:
    return Person(Player(player_id, player_id.removeprefix(HOUSE), "bot"))


def has_account(row: Row) -> bool:
    """An account has a username, or an identity at an outside backend."""
    return row.username is not None or row.subject is not None


def profile_fields(row: Row) -> dict[str, Any]:
    shown = ("id", "name", "kind", "rated_games", "games_played", "games_won", "rated_wins")
    unrated = NEW_RATING if has_account(row) else None
    rating = unrated if row.rating is None else row.rating
    return {name: getattr(row, name) for name in shown} | {"rating": rating}


class Profiles:
    def __init__(self, store: PlayerStore) -> None:
        self._store = store

    async def people(self, ids: Collection[str]) -> Mapping[str, Person]:
        found = {player: house_bot(player) for player in ids if player.startswith(HOUSE)}
        if others := set(ids) - found.keys():
            for row in await self._store.people(others):
                found[row.id] = Person(Player(row.id, row.name, row.kind), row.standing != "active")
            for pruned in others - found.keys():  # They had left the table, or never sat down.
                found[pruned] = Person(Player(pruned, DELETED_NAME, "human"), gone=True)
        return found

    async def profile(self, player_id: str) -> Profile:
        if player_id.startswith(HOUSE) and (name := player_id.removeprefix(HOUSE)) in HOUSE_BOTS:
            return Profile(player_id, name, "bot", None, 0, 0, 0, 0)
        row = await self._store.by_id(player_id) if PLAYER_ID.fullmatch(player_id) else None
        if row is None or row.standing == "deleted":
            raise Refusal("player_not_found", "no player has this id")
        return Profile(**profile_fields(row))

    async def active(self, player_id: str) -> tuple[Person, bool] | None:
        """A player who can be invited, and whether they have an account."""
        row = await self._store.by_id(player_id) if PLAYER_ID.fullmatch(player_id) else None
        if row is None or row.standing != "active":
            return None
        return Person(Player(row.id, row.name, row.kind)), has_account(row)

    async def leaderboard(self, kind: Kind, cursor: str | None, limit: int) -> Leaderboard:
        below = None
        if cursor:
            if not (place := _CURSOR.fullmatch(cursor)):
                raise Refusal.invalid("cursor", "must be the next_cursor of an earlier page")
            below = int(place[1]), place[2]
        rows = await self._store.best(kind, below, limit + 1)
        items = tuple(Profile(**profile_fields(row)) for row in rows[:limit])
        return Leaderboard(items, f"{items[-1].rating}.{items[-1].id}" if rows[limit:] else None)
