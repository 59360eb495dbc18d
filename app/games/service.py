"""What can be done to a game, a method for each. Routes, the socket and commands all call these."""

import asyncio
from collections.abc import Callable
from hashlib import sha256
from typing import Concatenate, ParamSpec

import engine
from app.games.commands import create, deadlines, play, seating
from app.games.game import Change, Game
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.pipeline import Pipeline
from app.games.store.format import load_entries, load_move
from app.games.store.past import Past
from app.games.store.queries import GameStore
from app.players.tokens import Caller
from app.runtime import clock
from app.runtime.limits import REQUESTS_EARNED_BY_A_MOVE, Limits
from boardroom.wire.game_requests import NewGame
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import RematchOffered

P = ParamSpec("P")


class GameService:
    def __init__(
        self, pipeline: Pipeline, loader: GameLoader, store: GameStore, past: Past, limits: Limits
    ) -> None:
        self._pipeline, self._loader, self._store, self._limits = pipeline, loader, store, limits
        self._past = past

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

    async def join(self, caller: Caller, game_id: str, invite: str | None = None) -> Update:
        return await self._change(game_id, seating.join, caller, invite)

    async def leave(
        self, caller: Caller, game_id: str, invite: str | None, *, resign: bool
    ) -> Update:
        return await self._change(game_id, seating.leave, caller.id, invite, resign=resign)

    async def start(self, caller: Caller, game_id: str, invite: str | None) -> Update:
        return await self._change(game_id, seating.start_early, caller.id, invite)

    async def cancel(self, caller: Caller, game_id: str, invite: str | None) -> Update:
        return await self._change(game_id, seating.cancel, caller.id, invite)

    async def add_bot(self, caller: Caller, game_id: str, name: str, invite: str | None) -> Update:
        return await self._change(game_id, seating.add_bot, caller.id, name, invite)

    async def remove(self, caller: Caller, game_id: str, player: str, invite: str | None) -> Update:
        return await self._change(game_id, seating.remove, caller.id, player, invite)

    async def chat(self, caller: Caller, game_id: str, text: str, invite: str | None) -> Update:
        self._limits.player_chat.spend(caller.id)
        return await self._change(game_id, play.say, caller.id, text, invite)

    async def abort(self, game_id: str) -> Update:
        """For an operator."""
        return await self._change(game_id, play.abort, "operator", "operator")

    async def unseat(self, player: str) -> None:
        """Give up the seats of a deleted or banned player. Should this fail, the timers do it."""
        for seat in await self._store.open_seats([player]):
            await self._pipeline.settle(seat.game_id, deadlines.unseat_the_departed)

    async def rematch(self, caller: Caller, game_id: str, invite: str | None = None) -> Update:
        """Each step can be repeated, so a request that dies half-way is finished by the next."""
        old, _ = await self._loader.load(game_id)
        seat = old.own_seat(caller.id, invite)
        if old.is_open:
            raise Refusal("game_not_finished", "ask for a rematch once this game is over")
        self._limits.player_games.spend(caller.id)
        # It may have been pruned.
        new = next(iter(await self._loader.load_all([old.rematch] if old.rematch else [])), None)
        if new is None or (new.status == "aborted" and new.state is None):  # It was withdrawn.
            key = f"rematch:{old.id}:{old.rematch}"
            update = await self._pipeline.open(create.rematch_of(old, caller, clock.now()), key)
            new = update.game if update else await self._made_for(key)
            offer = RematchOffered(seat, new.id)
            await self._change(old.id, create.announce_rematch, offer, replacing=old.rematch)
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
            row = await self._past.move(game_id, number)
            if row is None or row.seq > game.seq:
                return None
            same = (row.decided_by, row.seat, load_move(row)) == (
                "player",
                game.seat_of(player),
                move,
            )
            return Update(game, load_entries(row)) if same else None

        return self._pipeline.change(game_id, decide, made_before)

    def _change(
        self,
        game_id: str,
        command: Callable[Concatenate[Game, clock.Millis, P], Change | None],
        *arguments: P.args,
        **keywords: P.kwargs,
    ) -> asyncio.Future[Update]:
        return self._pipeline.change(
            game_id, lambda game, now: command(game, now, *arguments, **keywords)
        )

    async def _made_for(self, request_key: str | None) -> Game:
        game_id = request_key and await self._store.id_for_request(request_key)
        assert game_id, "a new game fails to be stored only if another has its request key"
        return (await self._loader.load(game_id)).game


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
