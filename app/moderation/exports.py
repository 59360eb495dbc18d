"""A player's data as one JSON document, read and sent a page at a time."""

from collections.abc import AsyncIterator, Sequence

from app.games.loader import GameLoader
from app.games.output.secret_filter import orders_for
from app.games.output.update import Update
from app.games.rating_history import rating_change
from app.games.store.queries import GameStore, Search
from app.moderation.directory import Directory
from app.moderation.log import AdminLog
from app.moderation.store.people import PeopleStore
from app.moderation.store.reports import ReportStore
from app.moderation.wire_fields import chat_line, report_fields
from app.players.auth import Admin
from app.players.blocks import Blocking
from app.players.tokens import Caller
from app.runtime.limits import Limits
from app.tournaments.reader import TournamentReader
from boardroom.wire.moderation import PlayerDetails, Report
from boardroom.wire.orders import GameOrders, Orders
from engine import to_json

_ROWS = 500
_GAMES = 20

Pages = AsyncIterator[Sequence[bytes]]


class Exports:
    """The document is an `Export`. Whatever can be refused is, before its first byte."""

    def __init__(
        self,
        directory: Directory,
        people: PeopleStore,
        reports: ReportStore,
        blocking: Blocking,
        games: GameStore,
        loader: GameLoader,
        tournaments: TournamentReader,
        log: AdminLog,
        limits: Limits,
    ) -> None:
        self._directory, self._people, self._report_store = directory, people, reports
        self._blocking, self._game_store, self._loader, self._log = blocking, games, loader, log
        self._tournament_reader = tournaments
        self._rate = limits.rate("exports", 5, 0.2)

    async def own(self, caller: Caller) -> AsyncIterator[bytes]:
        self._rate.spend(caller.id)
        return self._document(await self._directory.own(caller), viewer=caller.id)

    async def of(self, admin: Admin, player: str) -> AsyncIterator[bytes]:
        """Games are as a spectator sees them, so that no hand is given away."""
        found = await self._directory.to_act_on(admin, player)
        if admin.moderator:
            self._rate.spend(admin.moderator)
        await self._log.add(admin.act("export", found.id))
        return self._document(found, viewer=None, moderator=admin.moderator)

    async def _document(
        self, player: PlayerDetails, viewer: str | None, moderator: str | None = None
    ) -> AsyncIterator[bytes]:
        blocks = await self._blocking.blocked_by(player.id)
        addresses = (None, None) if moderator else await self._directory.addresses(player.id)
        yield b'{"player":%b,"blocks":%b' % (to_json(player), to_json(blocks))
        yield b',"email":%b,"pending_email":%b' % tuple(map(to_json, addresses))
        lists = {
            b"reports": self._reports(player.id, not_about=moderator),
            b"ratings": self._ratings(player.id),
            b"chat": self._chat(player.id),
            b"games": self._games(player.id, viewer),
            b"tournaments": self._tournaments(player.id, viewer),
            b"orders": self._orders(player.id, viewer),
        }
        for name, pages in lists.items():
            yield b',"%b":[' % name
            comma = b""
            async for page in pages:
                if page:
                    yield comma + b",".join(page)
                    comma = b","
            yield b"]"
        yield b"}"

    async def _reports(self, player_id: str, not_about: str | None) -> Pages:
        after = ""
        while rows := await self._report_store.made_by(player_id, after, _ROWS):
            yield [to_json(Report(**report_fields(r))) for r in rows if r.player_id != not_about]
            after = rows[-1].id

    async def _ratings(self, player_id: str) -> Pages:
        after = -1
        while rows := await self._people.rating_changes(player_id, after, _ROWS):
            yield [to_json(rating_change(row)) for row in rows]
            after = rows[-1].number

    async def _chat(self, player_id: str) -> Pages:
        after = ("", 0)
        while rows := await self._people.chat_of_player(player_id, after, _ROWS):
            yield [to_json(chat_line(row)) for row in rows]
            after = (rows[-1].game_id, rows[-1].seq)

    async def _games(self, player_id: str, viewer: str | None) -> Pages:
        before = None
        while rows := await self._game_store.search(
            Search(_GAMES, player=player_id, before=before, everything=True)
        ):
            yield [Update(game).game_json(viewer) for game in await self._loader.games_in(rows)]
            before = rows[-1].id

    async def _tournaments(self, player_id: str, viewer: str | None) -> Pages:
        async for tournament in self._tournament_reader.all_of(player_id, viewer):
            yield [to_json(tournament)]

    async def _orders(self, player_id: str, viewer: str | None) -> Pages:
        seats = await self._game_store.open_seats([player_id])
        for game in await self._loader.load_all([seat.game_id for seat in seats]):
            if (orders := orders_for(game, game.seat_of(viewer)).standing) != Orders():
                yield [to_json(GameOrders(game.id, orders))]
