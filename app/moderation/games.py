"""An operator's powers over games. The routes and the commands both call these."""

import math
import re
from collections.abc import AsyncIterator
from dataclasses import replace

import engine
from app.games.game import GAME_ID, no_such_game
from app.games.history import History
from app.games.loader import GameLoader
from app.games.lobby import Lobby
from app.games.service import GameService
from app.games.store.queries import Search
from app.http.paging import check_cursor, page_of
from app.moderation.directory import Directory
from app.moderation.log import AdminLog
from app.moderation.store.people import PeopleStore
from app.moderation.wire_fields import chat_line
from app.players.auth import COMMAND, Admin
from app.runtime.limits import MAX_PAGE
from boardroom.wire.games import GameSummary, Status
from boardroom.wire.moderation import ChatPage
from boardroom.wire.problems import Refusal

_SEQ = re.compile("[0-9]{1,9}")


class GameModeration:
    """These reach private games too."""

    def __init__(
        self,
        games: GameService,
        loader: GameLoader,
        lobby: Lobby,
        history: History,
        directory: Directory,
        people: PeopleStore,
        log: AdminLog,
    ) -> None:
        self._games, self._loader, self._lobby, self._history = games, loader, lobby, history
        self._directory, self._people, self._log = directory, people, log

    async def chat(self, admin: Admin, game_id: str, cursor: str | None, limit: int) -> ChatPage:
        check_cursor(cursor, _SEQ)
        if not GAME_ID.fullmatch(game_id):
            raise no_such_game()
        rows = await self._people.chat_of_game(game_id, int(cursor or -1), limit + 1)
        await self._loader.check_exists(game_id)
        await self._log.add(admin.act("read_chat", game_id))
        return ChatPage(*page_of(list(map(chat_line, rows)), limit, lambda line: line.seq))

    async def abort(self, admin: Admin, game_id: str) -> None:
        """Only the operator can abort a damaged game, since it is unknown who plays in it."""
        if admin.moderator:
            game, _ = await self._loader.load(game_id)
            if game.seat_of(admin.moderator) is not None:
                raise Refusal("forbidden", "a moderator cannot abort a game in which they play")
        await self._games.abort(game_id, admin.act("abort", game_id))

    async def games(
        self, status: Status | None = None, player: str | None = None, most: float = math.inf
    ) -> AsyncIterator[GameSummary]:
        """Newest first."""
        player_id = (await self._directory.find(COMMAND, player)).id if player else None
        search = Search(MAX_PAGE, status, player=player_id, everything=True)
        while most > 0:
            page = await self._lobby.page(replace(search, limit=int(min(most, MAX_PAGE))))
            for game in page.items:
                yield game
            most = most - len(page.items) if page.next_cursor else 0
            search = replace(search, before=page.next_cursor)

    async def record(self, game_id: str) -> engine.Record:
        return await self._history.any_record(game_id)
