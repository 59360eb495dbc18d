"""Loading games: from the database, or from a bounded cache of those seen lately."""

import asyncio
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache

from app.db.database import Row
from app.games.commands import create
from app.games.commands.deadlines import IdleLimits, expires_at
from app.games.commands.outages import KnownOutages
from app.games.game import GAME_ID, Game, Stamped, no_such_game
from app.games.orders import OrderBook
from app.games.output.update import Update
from app.games.store.changes import ChangeStore
from app.games.store.format import Snapshot, load_events, load_orders, load_setup
from app.games.store.queries import GameStore
from app.games.store.rows import StoredChange
from app.players.cache_validity import CacheValidity
from app.players.profiles import HOUSE, Profiles
from app.runtime import clock, metrics
from app.runtime.batcher import BatchLoader
from app.runtime.damage import Damaged
from app.runtime.tasks import Tasks
from boardroom.wire.games import MAX_COUNT
from boardroom.wire.table_events import CHATS

PAGE_CHANGES = 400
PAGE_BYTES = 256 * 1024


class Loaded(NamedTuple):
    game: Game
    read_at: float
    """When its players' names were read."""


class GameLoader:
    def __init__(
        self,
        store: GameStore,
        past: ChangeStore,
        profiles: Profiles,
        validity: CacheValidity,
        outages: KnownOutages,
        idle_limits: IdleLimits,
        size: int,
        tasks: Tasks,
    ) -> None:
        self._store, self._past, self._profiles, self._validity = store, past, profiles, validity
        self.outages, self._idle_limits = outages, idle_limits
        self._checks = BatchLoader(self._are_current, tasks)
        self._loads = BatchLoader(self._load_each, tasks)
        self._tasks = tasks
        self._pages: dict[tuple[str, int], asyncio.Task[Update | None]] = {}
        """The readings that `shared_updates_after` has under way."""
        self._games = LRUCache[str, Loaded](size)

    def cached(self, game_id: str) -> Loaded | None:
        """A game as it was last seen here. Another replica may have changed it since."""
        loaded = self._games.get(game_id)
        if not (loaded and self._validity.holds(loaded.game.people, loaded.read_at)):
            return None
        game = self.with_times(loaded.game)
        return loaded if game is loaded.game else Loaded(game, loaded.read_at)

    def with_times(self, game: Game) -> Game:
        """The game with the times that are shown and not stored. They allow for outages."""
        if game.status != "waiting":
            return self.outages.allow_for(game)
        expiry = expires_at(game, self._idle_limits, self.outages.on_record)
        return game if expiry == game.expires_at else game._replace(expires_at=expiry)

    def put(self, loaded: Loaded) -> None:
        old = self._games.get(loaded.game.id)
        # A game that is too old to use is replaced even by an earlier one, as after a failover.
        if old is None or old.game.seq <= loaded.game.seq or not self.cached(loaded.game.id):
            self._games[loaded.game.id] = loaded
        if old is None:
            metrics.games_cached.set(len(self._games))

    def drop(self, game_id: str, unless_at: int = MAX_COUNT) -> None:
        """Forget a game, unless the cached one has reached this `seq`."""
        if (loaded := self._games.get(game_id)) and loaded.game.seq < unless_at:
            del self._games[game_id]

    async def load(self, game_id: str) -> Loaded:
        """A game as the database has it now."""
        read_at = time.monotonic()
        row = await self._store.latest(game_id) if GAME_ID.fullmatch(game_id) else None
        if row is None:
            raise no_such_game()
        if not (games := await self.games_in([row])):
            raise Damaged("game", game_id)
        self.put(loaded := Loaded(games[0], read_at))
        return loaded

    async def load_with_others(self, game_id: str) -> Game:
        """Like `load`, in one query with all who ask meanwhile, as a round's players do."""
        return await self._loads.ask(game_id) or (await self.load(game_id)).game

    async def load_visible(self, game_id: str, player: str | None, invite: str | None) -> Game:
        """The game as the database has it now. One that is cached need only be checked."""
        cached = self.cached(game_id)
        game, _ = (
            cached if cached and await self._checks.ask(cached.game) else await self.load(game_id)
        )
        game.check_visible(player, invite)
        return game

    async def load_all(self, ids: Collection[str]) -> list[Game]:
        read_at = time.monotonic()
        games = await self.games_in(await self._store.latest_of(ids)) if ids else []
        for game in games:
            self.put(Loaded(game, read_at))
        return games

    async def check_exists(self, game_id: str) -> None:
        """Call this after reading a game's past. Pruning deletes a game at one stroke, so if the
        game is still there, then all that was read of it is whole."""
        if not await self._store.versions([game_id]):
            raise no_such_game()

    async def games_in(self, rows: Sequence[Row]) -> list[Game]:
        """Any that is damaged is left out."""
        parsed, games = [], []
        for row in rows:
            with suppress(Damaged):
                parsed.append((Snapshot(row.id, row), load_setup(row.id, row.setup), row))
        ids = {id for snapshot, setup, _ in parsed for id in snapshot.players | setup.people}
        people = await self._profiles.people(ids)
        for snapshot, setup, row in parsed:
            with suppress(Damaged):
                orders = load_orders(row.id, row.orders, row.orders_version)
                games.append(self.with_times(snapshot.game(setup, people, row.label, orders)))
        return games

    async def as_of(self, game: Game, row: Row | StoredChange) -> Game:
        """The game as one of its changes left it."""
        snapshot, people = Snapshot(game.id, row), game.people
        if strangers := snapshot.players - people.keys():
            people = {**people, **await self._profiles.people(strangers)}
        found = snapshot.game(game.setup, people, game.label, game.orders)
        return self.with_times(found) if row.seq >= game.seq else found

    async def remains_of(self, game_id: str) -> Game:
        """What can be read of a damaged game, to be aborted: its last sound position in play, or
        else an empty table. One from before the start could seat someone who had left."""
        if (row := await self._store.latest(game_id)) is None:
            raise no_such_game()
        setup = None
        with suppress(Damaged):
            setup = load_setup(game_id, row.setup)
        game = create.placeholder(game_id, setup, clock.now())
        game = game._replace(
            people=await self._profiles.people(game.setup.people),
            setup=replace(game.setup, tournament=await self._store.tournament_of(game_id)),
        )
        recent = await self._past.changes(game_id, row.seq - PAGE_CHANGES, row.seq, PAGE_CHANGES)
        for change in reversed(recent if setup else ()):
            with suppress(Damaged):
                if (earlier := await self.as_of(game, change)).state:
                    game = earlier
                    break
        return game._replace(seq=row.seq, status=row.status, orders=OrderBook(row.orders_version))

    async def page(self, game: Game, after: int, upto: int = MAX_COUNT) -> Update | None:
        """The next events after `after`, with the game as they leave it. None if there are none."""
        return await self._page_of(
            game, after, await self._past.changes(game.id, after, upto, PAGE_CHANGES)
        )

    async def updates_after(self, game_id: str, after: int) -> Update | None:
        """Like `page`, for a game that has yet to be loaded. The newer position is cached."""
        loaded = self.cached(game_id) or await self.load(game_id)
        update = await self.page(loaded.game, after)
        return update and self._keep(update, loaded)

    async def shared_updates_after(self, game_id: str, after: int) -> Update | None:
        """For viewers who know that there are such events. Those at one place share a reading."""
        if (reading := self._pages.get(place := (game_id, after))) is None:
            reading = self._pages[place] = self._tasks.spawn(self.updates_after(game_id, after))
            reading.add_done_callback(lambda _: self._pages.pop(place))
        return await asyncio.shield(reading)

    async def news(self, after: Mapping[str, int]) -> dict[str, Update]:
        """`updates_after` for many games in one query. Any that needs more reading is left out."""
        found = {}
        for game_id, rows in (await self._past.news(after)).items():
            loaded = self.cached(game_id)
            if loaded and (update := await self._page_of(loaded.game, after[game_id], rows)):
                found[game_id] = self._keep(update, loaded)
        return found

    def _keep(self, update: Update, earlier: Loaded) -> Update:
        """Cache an update's game. If `earlier` is in fact newer, it decides who may see what."""
        game, read_at = earlier
        self.put(Loaded(update.game, read_at))
        return Update(update.game, update.changes, game) if update.game.seq < game.seq else update

    async def _page_of(self, game: Game, after: int, rows: Sequence[StoredChange]) -> Update | None:
        changes: list[Stamped] = []
        size, last = 0, None
        for last in rows:
            changes.append(load_events(last))
            size += len(last.events) + 6 * len(last.text or "")  # an escape takes six bytes
            if size > PAGE_BYTES:
                break
        if last is None:
            return None
        afterwards = await self.as_of(game, last)
        if any(row.text for row in rows):
            changes = await self._with_blockers(changes, {*game.people, *afterwards.people})
        return Update(afterwards, changes).since(after)

    async def _with_blockers(self, changes: list[Stamped], readers: set[str]) -> list[Stamped]:
        """Blocks are read along with the chat, so that a new one holds on every replica at once."""
        lines = ((each.seq, each.events[0]) for each in changes)
        authors = {seq: line.player for seq, line in lines if isinstance(line, CHATS)}
        blocks = await self._store.blocks(readers, set(authors.values()))
        return [
            each._replace(
                blockers=frozenset(by for by, of in blocks if of == authors.get(each.seq))
            )
            for each in changes
        ]

    async def with_current_names(self, games: Collection[Game]) -> list[Game]:
        """Those in which no one has been renamed, or has gone."""
        stored = await self._store.seqs_and_names(set(), _players_in(games)) if games else {}
        return [game for game in games if _names_are_current(game, stored)]

    async def _load_each(self, ids: list[str]) -> list[Game | None]:
        found = {game.id: game for game in await self.load_all(set(ids))}
        return [found.get(id) for id in ids]

    async def _are_current(self, games: list[Game]) -> list[bool]:
        """Names are checked too, since the notice of a new one may still be on its way."""
        stored = await self._store.seqs_and_names({game.id for game in games}, _players_in(games))
        return [
            stored.get(game.id) == game.seq and _names_are_current(game, stored) for game in games
        ]


def _players_in(games: Iterable[Game]) -> set[str]:
    return set().union(*(game.people for game in games))


def _names_are_current(game: Game, stored: Mapping[str, object]) -> bool:
    return all(
        stored.get(id) == (person.player.name, person.gone) or id.startswith(HOUSE)
        for id, person in game.people.items()
    )
