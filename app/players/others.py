"""The player whom a caller wants to block or report."""

from app.db.database import Row
from app.players.profiles import HOUSE, PLAYER_ID
from app.players.store import PlayerStore
from app.players.tokens import Caller
from boardroom.wire.problems import Refusal


async def another_player(store: PlayerStore, caller: Caller, player_id: str, verb: str) -> Row:
    if player_id == caller.id or player_id.startswith(HOUSE):
        whom = "yourself" if player_id == caller.id else "a house bot"
        raise Refusal.invalid("player", f"you cannot {verb} {whom}")
    row = await store.by_id(player_id) if PLAYER_ID.fullmatch(player_id) else None
    if row is None or row.standing == "deleted":
        raise Refusal("player_not_found", "no player has this id")
    return row
