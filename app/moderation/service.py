"""An operator's powers. Whatever offers them, such as the command line, only calls these."""

import math
import secrets
from collections.abc import AsyncIterator
from dataclasses import replace

import engine
from app.games.history import History
from app.games.lobby import Lobby
from app.games.service import GameService
from app.games.store.queries import Search
from app.players.accounts import Accounts
from app.runtime.limits import MAX_PAGE
from boardroom.wire.games import GameSummary, Status
from boardroom.wire.players import Me
from boardroom.wire.problems import Refusal


class Moderation:
    """A player is named by id or by username."""

    def __init__(
        self, accounts: Accounts, games: GameService, lobby: Lobby, history: History
    ) -> None:
        self._accounts, self._games, self._lobby, self._history = accounts, games, lobby, history

    async def ban(self, player: str) -> Me:
        """End their tokens, give up their seats, and refuse their log-ins."""
        found = await self._accounts.find(player)
        await self._accounts.ban(found.id)
        return found

    async def unban(self, player: str) -> Me:
        found = await self._accounts.find(player)
        await self._accounts.unban(found.id)
        return found

    async def reset_password(self, player: str) -> str:
        """Returns the new password. The account's tokens end."""
        found, password = await self._accounts.find(player), secrets.token_urlsafe(12)
        if found.username is None:
            raise Refusal("account_required", f"{found.id} is a guest, and has no password")
        await self._accounts.reset_password(found.id, password)
        return password

    async def abort(self, game_id: str) -> None:
        await self._games.abort(game_id)

    async def games(
        self, status: Status | None = None, player: str | None = None, most: float = math.inf
    ) -> AsyncIterator[GameSummary]:
        """Newest first, and private ones too."""
        player_id = (await self._accounts.find(player)).id if player else None
        search = Search(MAX_PAGE, status, player=player_id, everything=True)
        while most > 0:
            page = await self._lobby.page(replace(search, limit=int(min(most, MAX_PAGE))))
            for game in page.items:
                yield game
            most = most - len(page.items) if page.next_cursor else 0
            search = replace(search, before=page.next_cursor)

    async def record(self, game_id: str) -> engine.Record:
        """That of a game in play gives away its deck."""
        if (record := await self._history.record_so_far(game_id)) is None:
            raise Refusal("game_not_playing", f"game {game_id} never started, so it has no record")
        return record
