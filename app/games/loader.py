"""Loading games: from the database, or from a bounded cache of those seen lately."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from cachetools import LRUCache

from app.db.database import Row
from app.games.game import GAME_ID, Game, Stamped, no_such_game
from app.games.output.update import Update
from app.games.store.format import Snapshot, load_events, load_setup
from app.games.store.past import Past
from app.games.store.queries import GameStore
from app.games.store.rows import StoredChange
from app.players.cache_validity import CacheValidity
from app.players.profiles import HOUSE, Profiles
from app.runtime import metrics
from app.runtime.gatherer import Gatherer
from app.runtime.tasks import Tasks
from boardroom.wire.games import MAX_COUNT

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
        past: Past,
        profiles: Profiles,
        validity: CacheValidity,
        size: int,
        tasks: Tasks,
    ) -> None:
        self._store, self._past, self._profiles, self._validity = store, past, profiles, validity
        self._checks = Gatherer(self._are_current, tasks)
        self._games = LRUCache[str, Loaded](size)

    def cached(self, game_id: str) -> Loaded | None:
        """A game as it was last seen here. Another replica may have changed it since."""
        loaded = self._games.get(game_id)
        usable = loaded and self._validity.holds(loaded.game.people, loaded.read_at)
        return loaded if usable else None

    def put(self, loaded: Loaded) -> None:
        old = self._games.get(loaded.game.id)
        # One that may not be used any more is replaced, even if the database has gone back since.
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
        loaded = Loaded((await self.games_in([row]))[0], read_at)
        self.put(loaded)
        return loaded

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

    async def games_in(self, rows: Sequence[Row]) -> list[Game]:
        snapshots = [Snapshot(row) for row in rows]
        setups = {row.id: load_setup(row.setup) for row in rows}
        ids = {p for each in snapshots for p in each.players}
        people = await self._profiles.people(ids.union(*(each.people for each in setups.values())))
        labels = await self._store.labels([id for id, each in setups.items() if each.labelled_by])
        return [
            snapshot.game(row.id, setups[row.id], people, labels.get(row.id))
            for row, snapshot in zip(rows, snapshots, strict=True)
        ]

    async def as_of(self, game: Game, row: Row | StoredChange) -> Game:
        """The game as one of its changes left it."""
        snapshot, people = Snapshot(row), game.people
        if strangers := snapshot.players - people.keys():
            people = {**people, **await self._profiles.people(strangers)}
        return snapshot.game(game.id, game.setup, people, game.label)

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

    async def news(self, after: Mapping[str, int]) -> dict[str, Update]:
        """`updates_after` for many games in one query. Any that needs more reading is left out."""
        found = {}
        for game_id, rows in (await self._past.news(after)).items():
            loaded = self.cached(game_id)
            if loaded and (update := await self._page_of(loaded.game, after[game_id], rows)):
                found[game_id] = self._keep(update, loaded)
        return found

    def _keep(self, update: Update, earlier: Loaded) -> Update:
        """Cache an update's game. Its secrets go by whichever position is the newer."""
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
        return Update(await self.as_of(game, last), changes).since(after) if last else None

    async def with_current_names(self, games: Collection[Game]) -> list[Game]:
        """Those in which no one has been renamed, or has gone."""
        marks = await self._store.marks(set(), _players_in(games)) if games else {}
        return [game for game in games if _names_stand(game, marks)]

    async def _are_current(self, games: list[Game]) -> list[bool]:
        """Names are checked too, since the notice of a new one may still be on its way."""
        marks = await self._store.marks({game.id for game in games}, _players_in(games))
        return [marks.get(game.id) == game.seq and _names_stand(game, marks) for game in games]


def _players_in(games: Iterable[Game]) -> set[str]:
    return set().union(*(game.people for game in games))


def _names_stand(game: Game, marks: Mapping[str, object]) -> bool:
    return all(
        marks.get(id) == (person.player.name, person.gone) or id.startswith(HOUSE)
        for id, person in game.people.items()
    )
