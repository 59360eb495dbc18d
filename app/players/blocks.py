"""A player's list of those whom they do not want at their tables. `app.games` enforces it."""

from collections.abc import Awaitable, Callable

from app.db.database import Row
from app.players.profiles import HOUSE, PLAYER_ID
from app.players.store import PlayerStore
from app.players.store.blocks import BlockStore
from app.players.tokens import Caller
from boardroom.wire.players import Player
from boardroom.wire.problems import Refusal

MAX_BLOCKS = 1000


class Blocking:
    def __init__(
        self,
        store: BlockStore,
        players: PlayerStore,
        decline: Callable[[str, str], Awaitable[None]],
    ) -> None:
        """`decline` answers, for one player, every invitation from another."""
        self._store, self._players, self._decline = store, players, decline

    async def block(self, caller: Caller, player_id: str) -> None:
        other = await another_player(self._players, caller, player_id, "block")
        await self._store.add(caller.id, other.id, MAX_BLOCKS)
        await self._decline(caller.id, other.id)

    async def unblock(self, caller: Caller, player_id: str) -> None:
        if PLAYER_ID.fullmatch(player_id):
            await self._store.remove(caller.id, player_id)

    async def blocked_by(self, player_id: str) -> tuple[Player, ...]:
        return tuple(Player(*row) for row in await self._store.blocked_by(player_id))


async def another_player(store: PlayerStore, caller: Caller, player_id: str, verb: str) -> Row:
    """The player whom a caller wants to block or report."""
    if player_id == caller.id or player_id.startswith(HOUSE):
        whom = "yourself" if player_id == caller.id else "a house bot"
        raise Refusal.invalid("player", f"you cannot {verb} {whom}")
    row = await store.by_id(player_id) if PLAYER_ID.fullmatch(player_id) else None
    if row is None or row.standing == "deleted":
        raise Refusal("player_not_found", "no player has this id")
    return row
