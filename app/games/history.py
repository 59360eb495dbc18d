"""Reading a game, as it is and as it was.

Past positions and events are read as they were stored, and no move is made again. What follows
from a position, such as its prices, legal moves and net worth, is worked out by today's rules.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from itertools import takewhile
from typing import TypeAlias

import engine
from app.games.commands import play
from app.games.game import Game
from app.games.live.hub import Hub
from app.games.loader import PAGE_CHANGES, GameLoader
from app.games.output.secret_filter import check_has_no_secrets
from app.games.output.update import Update
from app.games.store.changes import ChangeStore
from app.games.store.format import Snapshot, load_events, load_move
from app.games.store.rows import StoredChange
from app.players.tokens import Caller, Tokens, id_of
from app.runtime import admission
from app.runtime.clock import as_datetime
from app.runtime.damage import reading
from app.runtime.limits import WHOLE_GAME_BYTES
from boardroom.wire.games import NetWorth, TurnWorth
from boardroom.wire.problems import Refusal

LongPoll: TypeAlias = Callable[[str | None], AbstractContextManager[None]]
"""Counts a player as present for as long as their request waits."""


class History:
    def __init__(
        self, loader: GameLoader, hub: Hub, past: ChangeStore, tokens: Tokens, long_poll: LongPoll
    ) -> None:
        self._loader, self._hub, self._past, self._tokens = loader, hub, past, tokens
        self._long_poll = long_poll
        self._polls: set[asyncio.Event] = set()
        self._closing = False

    async def game(
        self, game_id: str, viewer: Caller | None, invite: str | None, at: int | None
    ) -> Update:
        """The game now or, with `at`, as it stood when it awaited that move."""
        game = await self._loader.load_visible(game_id, id_of(viewer), invite)
        return Update(game) if at is None else await self._position(game, at)

    async def events(
        self, game_id: str, viewer: Caller | None, invite: str | None, after: int, wait: float
    ) -> tuple[list[Update], bool]:
        """The events after `after`, waiting for some if there are none; and whether more follow."""
        with self._long_poll(id_of(viewer)):
            updates, has_more = await self._events(game_id, id_of(viewer), invite, after, wait)
        if viewer and updates:
            await self._tokens.confirm(viewer)  # It may have ended during the wait.
        return updates, has_more

    async def record(
        self, game_id: str, viewer: Caller | None, invite: str | None
    ) -> engine.Record:
        return await self._record(await self._finished(game_id, viewer, invite))

    async def any_record(self, game_id: str) -> engine.Record:
        """Of any finished game, even a private one."""
        game, _ = await self._loader.load(game_id)
        check_has_no_secrets(game)
        return await self._record(game)

    async def net_worth(self, game_id: str, viewer: Caller | None, invite: str | None) -> NetWorth:
        game = await self._finished(game_id, viewer, invite)
        start = await self._past.position(game.id, 0)
        rows = [start, *filter(_starts_a_turn, await self._all_moves(game))]
        games = [Snapshot(game.id, row).game(game.setup, game.people) for row in rows if row]
        points = [
            TurnWorth(state.move_number, state.turn, engine.net_worth(state))
            for state in (each.state for each in games)
            if state and not state.result
        ]
        assert game.state is not None
        end = TurnWorth(game.state.move_number, None, engine.net_worth(game.state))
        return NetWorth((*points, end))

    def end_long_polls(self) -> None:
        self._closing = True
        for woken in self._polls:
            woken.set()

    async def _finished(self, game_id: str, viewer: Caller | None, invite: str | None) -> Game:
        game = await self._loader.load_visible(game_id, id_of(viewer), invite)
        check_has_no_secrets(game)
        admission.add_cost(WHOLE_GAME_BYTES)
        return game

    async def _events(
        self, game_id: str, player: str | None, invite: str | None, after: int, wait: float
    ) -> tuple[list[Update], bool]:
        woken = asyncio.Event()
        feed = self._hub.follow(game_id, lambda _: woken.set())
        self._polls.add(woken)
        try:
            game = await self._loader.load_visible(game_id, player, invite)
            if after < game.seq:
                page = await self._loader.page(game, after, game.seq)
                if not (page and game.is_open):
                    await self._loader.check_exists(game.id)
                if page:
                    return [Update(page.game, page.changes, game)], page.game.seq < game.seq
            self._hub.open(feed, game, after)
            admission.release_slot()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    while wait and not self._closing:
                        await woken.wait()
                        woken.clear()
                        if feed.is_void:
                            break
                        if updates := [update for update in feed.take() if update.changes]:
                            return updates, False
            return [], False
        finally:
            self._polls.discard(woken)
            self._hub.unfollow(feed)

    async def _position(self, game: Game, move_number: int) -> Update:
        if game.state is None:
            raise Refusal.invalid("at", "this game has not started, so it has no positions")
        played = game.state.move_number
        row = await self._past.position(game.id, move_number) if move_number <= played else None
        if row is None:
            await self._loader.check_exists(game.id)
            raise Refusal.invalid("at", f"must be from 0 to {played} in this game")
        return Update(await self._loader.as_of(game, row), latest=game)

    async def _record(self, game: Game) -> engine.Record:
        rows, setup = await self._all_moves(game), game.setup
        return engine.Record(
            rules=setup.rules,
            players=game.seat_count,
            deck=setup.deck,
            first_seat=play.first_seat(game),
            moves=tuple(map(load_move, rows)),
            seats=tuple(row.seat or 0 for row in rows),
            resigned=game.resigned,
            resigned_after=tuple(_moves_before_resigning(game, s, rows) for s in game.resigned),
            made_for_players=tuple(n for n, row in enumerate(rows) if _is_made_for(game, row)),
            deck_salt=setup.deck_salt,
            deck_hash=setup.deck_hash,
            game_id=game.id,
            finished_at=await self._finished_at(game, rows),
            names=tuple(game.people[seat.player].player.name for seat in game.seats),
        )

    async def _all_moves(self, game: Game) -> Sequence[StoredChange]:
        assert game.state is not None
        rows = await self._past.moves(game.id, game.seq)
        await self._loader.check_exists(game.id)
        if len(rows) != game.state.move_number:
            with reading("game", game.id):
                raise LookupError("some of its moves are missing")
        return rows

    async def _finished_at(self, game: Game, moves: Sequence[StoredChange]) -> str | None:
        """The end is the last move, or a resignation after it. Chat may have followed."""
        rows = moves[-1:] or await self._past.changes(game.id, 0, game.seq, PAGE_CHANGES)
        while rows:
            for row in rows:
                if engine.events.GameEnded in map(type, load_events(row).events):
                    return engine.to_json(as_datetime(row.at)).decode().strip('"')
            rows = await self._past.changes(game.id, rows[-1].seq, game.seq, PAGE_CHANGES)
        await self._loader.check_exists(game.id)
        return None


def _moves_before_resigning(game: Game, seat: int, moves: Sequence[StoredChange]) -> int:
    """Before its last resignation, if it has come back from an earlier one."""

    def has_resigned(row: StoredChange) -> bool:
        return seat in Snapshot(game.id, row).game(game.setup, game.people).resigned

    return len(moves) - sum(1 for _ in takewhile(has_resigned, reversed(moves)))


def _is_made_for(game: Game, move: StoredChange) -> bool:
    """Whether the clock or a stand-in made it. A house bot's moves in its own seat are its own."""
    return move.decided_by != "player" and not game.seats[move.seat or 0].house_bot


def _starts_a_turn(row: StoredChange) -> bool:
    return play.starts_a_turn(load_events(row).events)
