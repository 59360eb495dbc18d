"""Finding players, for an operator or a moderator."""

import re
import unicodedata

from app.db.database import Row
from app.http.paging import check_cursor, page_of
from app.moderation.store.people import PeopleStore, PlayerSearch
from app.moderation.wire_fields import details
from app.players.auth import Admin
from app.players.profiles import PLAYER_ID
from app.players.store import PlayerStore
from app.players.tokens import Caller, token_ended
from boardroom.wire.moderation import PlayerDetails, PlayerPage
from boardroom.wire.problems import Refusal
from boardroom.wire.text import MAX_SUBJECT, skeleton

_CANNOT_BE_STORED = re.compile("[\0\ud800-\udfff]")


class Directory:
    """A subject says who a player is elsewhere, so a moderator can neither see nor seek one."""

    def __init__(self, players: PlayerStore, people: PeopleStore) -> None:
        self._players, self._people = players, people

    async def search(
        self, admin: Admin, search: PlayerSearch, cursor: str | None, limit: int
    ) -> PlayerPage:
        check_cursor(cursor, PLAYER_ID)
        if not _could_match(text := search.text.strip()):
            return PlayerPage((), None)
        search = PlayerSearch(unicodedata.normalize("NFC", text), search.banned, search.moderators)
        trusted = admin.moderator is None
        rows = await self._people.search(search, cursor or "", limit + 1, by_subject=trusted)
        found = [details(row, with_subject=trusted) for row in rows]
        return PlayerPage(*page_of(found, limit, lambda player: player.id))

    async def find(self, admin: Admin, id_or_username: str) -> PlayerDetails:
        row = await self._row(id_or_username.strip()) if _could_match(id_or_username) else None
        if row is None or row.standing == "deleted":
            raise Refusal("player_not_found", "no player has this id or username")
        return details(row, with_subject=admin.moderator is None)

    async def deleted_while_banned(self, id_or_username: str) -> PlayerDetails | None:
        text = id_or_username.strip()
        row = (
            await self._players.with_kept_ban(text, skeleton(text)) if _could_match(text) else None
        )
        return details(row, with_subject=False) if row else None

    async def own(self, caller: Caller) -> PlayerDetails:
        if (row := await self._players.by_id(caller.id)) is None or row.standing == "deleted":
            raise token_ended()
        return details(row, with_subject=True)

    async def addresses(self, player_id: str) -> tuple[str | None, str | None]:
        """A player's e-mail address, and one that they have yet to confirm."""
        row = await self._players.by_id(player_id)
        return (row.email, row.pending_email) if row else (None, None)

    async def to_act_on(self, admin: Admin, id_or_username: str) -> PlayerDetails:
        player = await self.find(admin, id_or_username)
        if admin.moderator and player.moderator:
            raise Refusal("forbidden", "only the operator can act on a moderator")
        return player

    async def _row(self, text: str) -> Row | None:
        row = await self._players.by_id(text) if PLAYER_ID.fullmatch(text) else None
        return row or await self._players.by_username(skeleton(text))


def _could_match(text: str) -> bool:
    return len(text) <= MAX_SUBJECT and not _CANNOT_BE_STORED.search(text)
