"""What can be done to a game, a method for each. Routes, the socket and commands all call these."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Concatenate, ParamSpec

import engine
from app.games.commands import create, deadlines, hosting, pausing, play, seating, what_if
from app.games.commands.hosting import Invitee
from app.games.commands.outages import KnownOutages
from app.games.game import Change, Game, no_such_game
from app.games.idempotency import check_is_the_same, receipt_for
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.games.pipeline import Pipeline
from app.games.store.changes import ChangeStore
from app.games.store.format import load_events, load_move
from app.games.store.queries import GameStore
from app.games.store.rows import Extras
from app.players.profiles import HOUSE, Profiles
from app.players.store.acts import Act
from app.players.tokens import Caller
from app.runtime import clock
from app.runtime.damage import Damaged
from app.runtime.limits import REQUESTS_EARNED_BY_A_MOVE, Limits
from boardroom.wire.game_requests import NewGame, WhatIfRequest
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import DeclineReason, RematchOffered
from engine.internal import MIN_PLAYERS

P = ParamSpec("P")


class GameService:
    def __init__(
        self,
        pipeline: Pipeline,
        loader: GameLoader,
        store: GameStore,
        past: ChangeStore,
        profiles: Profiles,
        limits: Limits,
        outages: KnownOutages,
    ) -> None:
        self._pipeline, self._loader, self._store, self._limits = pipeline, loader, store, limits
        self._past, self._profiles, self._outages = past, profiles, outages

    async def create(self, caller: Caller, request: NewGame, key: str | None = None) -> Update:
        """With an idempotency key, a repeated request finds the game that the first one made."""
        self._limits.player_games.spend(caller.id)
        receipt = receipt_for(caller.id, key, request) if key else None
        # A repeat spends no invitations, and does not depend on who can be invited by now.
        if not (receipt and request.invited and await self._store.id_for_request(receipt.key)):
            invitees = [
                await self._invitee(caller, player, f"invited[{n}]")
                for n, player in enumerate(request.invited)
            ]
            request_key, digest = receipt or (None, None)
            change = create.new_game(request, caller, clock.now(), invitees, request_digest=digest)
            if update := await self._pipeline.open(change, Extras(request_key)):
                return update
        assert receipt, "a new game fails to be stored only if another has its request key"
        game = await self._made_for(receipt.key)
        check_is_the_same(receipt, game.setup.request_digest)
        game.check_visible(caller.id)
        return await self._pipeline.already_done(Update(game))

    async def join(
        self, caller: Caller, game_id: str, invite: str | None = None, min_seats: int = MIN_PLAYERS
    ) -> Update:
        return await self._change(game_id, seating.join, caller, invite, "any", min_seats)

    async def leave(
        self, caller: Caller, game_id: str, invite: str | None, reason: DeclineReason | None
    ) -> Update:
        return await self._change(game_id, seating.leave, caller.id, invite, reason)

    async def resign(self, caller: Caller, game_id: str, invite: str | None) -> Update:
        return await self._change(game_id, play.players_resignation, caller.id, invite)

    async def come_back(self, caller: Caller, game_id: str, invite: str | None) -> Update:
        return await self._change(game_id, play.come_back, caller.id, invite)

    async def pause(self, caller: Caller, game_id: str, seconds: int, invite: str | None) -> Update:
        self._limits.player_pauses.spend(caller.id)
        return await self._change(game_id, pausing.ask_to_pause, caller.id, seconds, invite)

    async def resume(self, caller: Caller, game_id: str, invite: str | None) -> Update:
        return await self._change(game_id, pausing.ask_to_resume, caller.id, invite)

    async def start(self, caller: Caller, game_id: str, invite: str | None) -> Update:
        return await self._change(game_id, hosting.start_early, caller.id, invite)

    async def arrange(
        self, caller: Caller, game_id: str, players: Sequence[str | None], invite: str | None
    ) -> Update:
        return await self._change(game_id, hosting.arrange, caller.id, players, invite)

    async def cancel(self, caller: Caller, game_id: str, invite: str | None) -> Update:
        return await self._change(game_id, hosting.cancel, caller.id, invite)

    async def add_bot(self, caller: Caller, game_id: str, name: str, invite: str | None) -> Update:
        return await self._change(game_id, hosting.add_bot, caller.id, name, invite)

    async def remove(self, caller: Caller, game_id: str, player: str, invite: str | None) -> Update:
        return await self._change(game_id, hosting.remove, caller.id, player, invite)

    async def invite(self, caller: Caller, game_id: str, player: str, invite: str | None) -> Update:
        invitee = await self._invitee(caller, player, "player")
        return await self._change(game_id, hosting.invite_player, caller.id, invitee, invite)

    async def fill(self, caller: Caller, game_id: str, invite: str | None) -> Update:
        return await self._change(game_id, seating.ask_to_fill, caller.id, invite)

    async def free_seat(self, game_id: str, player: str) -> None:
        """For a player who has gone away. It does nothing unless the game still waits."""
        await self._change(game_id, seating.leave_absent, player)

    async def free_rated_seats(self, player: str) -> None:
        """For a player whose no-shows now keep them from rated games."""
        theirs = [seat.game_id for seat in await self._store.open_seats([player])]
        for game in await self._loader.load_all(theirs):
            if game.setup.rated and game.status == "waiting":
                await self.free_seat(game.id, player)

    async def what_if(
        self, caller: Caller, game_id: str, trial: WhatIfRequest, invite: str | None
    ) -> Update | None:
        game = await self._loader.load_visible(game_id, caller.id, invite)
        tried = what_if.try_moves(game, caller.id, trial.move_number, trial.moves, invite)
        return tried and Update(*tried)

    async def chat(self, caller: Caller, game_id: str, text: str, invite: str | None) -> Update:
        self._limits.player_chat.spend(caller.id)
        return await self._change(game_id, play.say, caller.id, text, invite)

    async def abort(self, game_id: str, act: Act) -> None:
        """For an operator. It works on a damaged game too."""
        abort, extras = partial(play.abort, reason="operator", by="operator"), Extras(act=act)
        try:
            await self._pipeline.change(game_id, abort, extras=extras)
        except Damaged:
            remains = await self._loader.remains_of(game_id)
            if not await self._pipeline.close_damaged(remains, abort(remains, clock.now()), extras):
                await self.abort(game_id, act)

    async def unseat(self, player: str) -> None:
        """Give up the seats of a deleted or banned player. Should this fail, the timers do it."""
        taken = [seat.game_id for seat in await self._store.open_seats([player])]
        for game_id in taken + await self._store.holding_a_seat_for(player):
            with suppress(Damaged):
                await self._pipeline.settle(game_id, deadlines.unseat_the_departed)

    async def decline_all_from(self, player: str, host: str) -> None:
        for game in await self._loader.load_all(await self._store.holding_a_seat_for(player)):
            if game.host == host:
                await self._change(game.id, seating.decline_from, player, host)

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
            change = create.rematch_of(old, caller, clock.now(), new)
            for invited in (seat.player for seat in change.game.seats if seat.invited):
                self._spend_an_invitation(caller, invited)
            update = await self._pipeline.open(change, Extras(key))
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
            outages = self._outages.up_to(now) if game.setup.bank_seconds else ()
            change = play.players_move(game, now, player, number, move, invite, outages)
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
            return Update(game, [load_events(row)]) if same else None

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

    async def _invitee(self, caller: Caller, player: str, field: str) -> Invitee:
        if player.startswith(HOUSE):
            raise Refusal.invalid(
                field, "is a house bot, which needs no invitation; add it as a bot"
            )
        if (found := await self._profiles.active(player)) is None:
            raise Refusal("player_not_found", "no player has this id", field=field)
        self._spend_an_invitation(caller, player)
        return Invitee(*found, field)

    def _spend_an_invitation(self, caller: Caller, player: str) -> None:
        self._limits.pair_invitations.spend(f"{caller.id}:{player}")
        self._limits.player_invitations.spend(caller.id)

    async def _made_for(self, request_key: str) -> Game:
        game_id = await self._store.id_for_request(request_key)
        if game_id is None:
            raise no_such_game()
        return (await self._loader.load(game_id)).game
