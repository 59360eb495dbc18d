"""What players do that takes more than one decision: creating, matching, rematching and moving."""

import asyncio
from functools import partial
from hashlib import sha256
from weakref import WeakValueDictionary

import engine
from app.db.database import Unavailable
from app.games.commands import create, play, seating
from app.games.game import Change, Game
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.pipeline import DEADLINE_SECONDS, Pipeline
from app.games.store.format import load_entries, load_move
from app.games.store.plan_commit import pool_of
from app.games.store.queries import GameStore
from app.players.tokens import Caller
from app.runtime import clock
from app.runtime.limits import REQUESTS_EARNED_BY_A_MOVE, Limits
from boardroom.wire.games import Clock, MatchRequest, NewGame
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import RematchOffered


class GameService:
    def __init__(
        self,
        pipeline: Pipeline,
        loader: GameLoader,
        store: GameStore,
        limits: Limits,
        match_seconds: int,
    ) -> None:
        self._pipeline, self._loader, self._store, self._limits = pipeline, loader, store, limits
        self._match_clock = Clock(match_seconds)
        self._queues = WeakValueDictionary[str, asyncio.Lock]()

    async def create(self, caller: Caller, request: NewGame, key: str | None = None) -> Update:
        """With an idempotency key, a repeated request finds the game that the first one made."""
        self._limits.player_games.spend(caller.id)
        digest = key and _digest(engine.to_json(request))
        request_key = key and _digest(f"{caller.id}:{key}".encode())
        change = create.new_game(request, caller, clock.now(), request_digest=digest)
        if update := await self._pipeline.open(change, request_key):
            return update
        game = await self._made_for(request_key)
        if game.setup.request_digest != digest:
            detail = "this Idempotency-Key came with a different body before; use a new key"
            raise Refusal("idempotency_key_reused", detail)
        game.check_visible(caller.id)
        return Update(game)

    async def match(self, caller: Caller, request: MatchRequest) -> Update:
        """A seat at the one waiting table of this kind. The database lets there be no second."""
        self._limits.player_games.spend(caller.id)
        pool = pool_of(request.ruleset, request.seats)
        try:
            # Callers in one process take turns, or all of them would race for each next table.
            async with asyncio.timeout(DEADLINE_SECONDS):
                async with self._queues.setdefault(pool, asyncio.Lock()):
                    while not (update := await self._try_match(caller, request, pool)):
                        pass
        except TimeoutError:
            raise Unavailable from None
        return update

    async def _try_match(self, caller: Caller, request: MatchRequest, pool: str) -> Update | None:
        if game_id := await self._store.id_in_pool(pool):
            try:
                return await self.join(caller, game_id)
            except Refusal as refusal:
                if refusal.code in ("game_full", "game_not_playing"):
                    return None
                raise
        table = NewGame(request.seats, request.ruleset, clock=self._match_clock)
        return await self._pipeline.open(
            create.new_game(table, caller, clock.now(), matchmade=True)
        )

    async def join(self, caller: Caller, game_id: str, invite: str | None = None) -> Update:
        return await self._pipeline.change(
            game_id, lambda g, now: seating.join(g, now, caller, invite)
        )

    async def rematch(self, caller: Caller, game_id: str, invite: str | None = None) -> Update:
        """Each step can be repeated, so a request that dies half-way is finished by the next."""
        old, _ = await self._loader.load(game_id)
        seat = old.own_seat(caller.id, invite)
        if old.is_open:
            raise Refusal("game_not_finished", "ask for a rematch once this game is over")
        self._limits.player_games.spend(caller.id)
        new = (await self._loader.load(old.rematch)).game if old.rematch else None
        if new is None or (new.status == "aborted" and new.state is None):  # It was withdrawn.
            key = f"rematch:{old.id}:{old.rematch}"
            update = await self._pipeline.open(create.rematch_of(old, caller, clock.now()), key)
            new = update.game if update else await self._made_for(key)
            offer = RematchOffered(seat, new.id)
            announce = partial(create.announce_rematch, offer=offer, replacing=old.rematch)
            await self._pipeline.change(old.id, announce)
        return await self.join(caller, new.id, new.setup.invite)

    def move(
        self,
        caller: Caller,
        game_id: str,
        number: int,
        move: engine.Move,
        invite: str | None = None,
    ) -> asyncio.Future[Update]:
        """A move's events, with the game as it stands. A retry gets the first attempt's events."""
        player = caller.player.id

        def decide(game: Game, now: clock.Millis) -> Change:
            change = play.players_move(game, now, player, number, move, invite)
            # Should the commit lose a race and this be asked again, earning twice does no harm.
            self._limits.player_requests.give_back(player, REQUESTS_EARNED_BY_A_MOVE)
            return change

        async def made_before(game: Game, refusal: Refusal) -> Update | None:
            if refusal.code not in ("stale_move", "game_not_playing"):
                return None
            row = await self._store.move(game_id, number)
            if row is None or row.seq > game.seq:
                return None
            same = (row.decided_by, row.seat, load_move(row)) == (
                "player",
                game.seat_of(player),
                move,
            )
            return Update(game, load_entries(row)) if same else None

        return self._pipeline.change(game_id, decide, made_before)

    async def _made_for(self, request_key: str | None) -> Game:
        game_id = request_key and await self._store.id_for_request(request_key)
        assert game_id, "a new game can lose only to one with its request key"
        return (await self._loader.load(game_id)).game


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
