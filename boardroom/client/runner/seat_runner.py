"""A bot's seat in one game: following it, deciding, and getting each move committed."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

import engine
from boardroom.bots.house import checked_move
from boardroom.bots.steady import steady
from boardroom.client.errors import Refused
from boardroom.client.runner import log
from boardroom.client.runner.connection import Connection
from boardroom.client.runner.decider import Decider
from boardroom.client.runner.outcome import Outcome, is_in_play, outcome_of
from boardroom.client.seat_knowledge import knowledge_of
from boardroom.hosting.faults import BotFault
from boardroom.wire.events import Entry
from boardroom.wire.games import Game
from boardroom.wire.table_events import GameCreated

SLOW_SECONDS = 20
"""A decision has no limit but the game's clock. After this long, the author hears of it."""

# These refusals mean that the game went on without the move, and its stream will say how.
_TOO_LATE = ("stale_move", "game_not_playing", "not_your_turn", "game_paused")


class Stream:
    """One game's events, gathered from messages that may overlap or leave gaps.

    After a reconnect or a new `watch`, the server's order holds only within each stream.
    """

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        """The events from the game's first, with no gap."""
        self.game: Game | None = None
        """The newest state of the game that has been seen."""

    @property
    def seq(self) -> int:
        return len(self.entries)

    @property
    def is_whole(self) -> bool:
        """Every event that `game` reflects is here."""
        return self.game is not None and self.game.seq == self.seq

    def take(self, game: Game, entries: Sequence[Entry]) -> bool:
        """Keep what is new, and say whether the events followed on from those here."""
        if self.game is None or game.seq >= self.game.seq:
            self.game = game
        after = game.seq - len(entries)
        if after > self.seq:
            return False
        self.entries += entries[self.seq - after :]
        return True


class _Turn(NamedTuple):
    number: int
    task: asyncio.Task[None]


class SeatRunner:
    """Plays one seat until the server says that it is over, through any lost connection."""

    def __init__(self, game_id: str, connection: Connection, decider: Decider) -> None:
        self._id, self._connection, self._decider = game_id, connection, decider
        self._stream = Stream()
        self._news = asyncio.Event()
        self._watch_due = False
        self._watched_after: int | None = None
        self._turn: _Turn | None = None
        self._gone = False
        self._faults = 0
        self.people: set[str] = set()
        """The ids of all who have sat at or hosted this game, so that leaving it frees no quota."""

    @property
    def game(self) -> Game | None:
        return self._stream.game

    def update(self, game: Game, entries: Sequence[Entry]) -> None:
        before = self.game
        self.people.update(seat.player.id for seat in game.seats)
        self.people.update(filter(None, [game.host]))
        self.people.update(e.event.host for e in entries if isinstance(e.event, GameCreated))
        if not self._stream.take(game, entries) and self._watched_after != self._stream.seq:
            self.catch_up()
        if self.game is game:
            log.changed(before, game, entries)
        self._news.set()

    def catch_up(self) -> None:
        """Have the game's stream start again from the last event here."""
        self._watch_due, self._watched_after = True, self._stream.seq
        self._news.set()

    async def play(self) -> Outcome:
        try:
            async with asyncio.TaskGroup() as tasks:
                await self._follow(tasks)
        finally:
            await self._decider.close()
        return outcome_of(self._id, None if self._gone else self.game, self._faults)

    async def _follow(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            await self._news.wait()
            self._news.clear()
            if self._gone or (self.game and not is_in_play(self.game)):
                return await self._drop_turn()
            if self._watch_due:
                await self._watch()
            elif self._turn and self._turn.number != _move_awaited(self.game):
                await self._drop_turn()  # The move was made, if only by the clock.
                self._news.set()
            elif not self._turn and self.game and self._stream.is_whole:
                self._begin_turn(self.game, tasks)

    def _begin_turn(self, game: Game, tasks: asyncio.TaskGroup) -> None:
        if (number := _move_awaited(game)) is not None:
            moving = self._move(number, game, [*self._stream.entries])
            self._turn = _Turn(number, tasks.create_task(moving))

    async def _drop_turn(self) -> None:
        if turn := self._turn:
            self._turn = None
            turn.task.cancel()
            await asyncio.wait([turn.task])

    async def _watch(self) -> None:
        self._watch_due = False
        try:
            await self._connection.retry(lambda socket: socket.watch(self._id, self._stream.seq))
        except Refused as refusal:
            if refusal.code == "game_not_found":
                self._gone = True
            elif refusal.field == "after":  # The server is back from an older backup.
                await self._drop_turn()
                await self._decider.close()
                self._stream = Stream()
                self.catch_up()
            else:
                raise
        self._news.set()

    async def _move(self, number: int, game: Game, entries: Sequence[Entry]) -> None:
        """The bot is asked once. However often its move is sent, it is the same move."""
        move = await self._decide(number, game, entries)
        try:
            await self._connection.retry(lambda socket: socket.move(self._id, number, move))
        except Refused as refusal:
            if refusal.code not in _TOO_LATE:
                log.refused(self._id, refusal)

    async def _decide(self, number: int, game: Game, entries: Sequence[Entry]) -> engine.Move:
        warning = asyncio.get_running_loop().call_later(
            SLOW_SECONDS, log.slow, self._id, number, SLOW_SECONDS
        )
        try:
            return await self._decider.decide(game, entries)
        except BotFault as fault:
            # Other people are at this table, and without a clock they would wait for ever.
            known = knowledge_of(game, entries)
            self._faults += 1
            log.failed(self._id, fault, known)
            return checked_move(steady, known)
        finally:
            warning.cancel()


def _move_awaited(game: Game | None) -> int | None:
    return game.state.move_number if game and game.state and game.legal_moves else None
