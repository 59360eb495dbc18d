"""One viewer's place in one game's stream."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import TypeAlias

from app.db.database import Unavailable
from app.games.game import FREE, Game
from app.games.loader import GameLoader
from app.games.output.update import Update
from app.runtime.tasks import Tasks

MAX_PENDING = 32
"""A viewer who falls further behind is served from the database, and holds no memory."""

_RETRY_SECONDS = 1

Announce: TypeAlias = Callable[[Callable[[], bytes | None]], None]
"""Queues a function on a socket. It is asked for its message only when that can be sent, so a slow
reader gets the latest news once, rather than all that it has missed."""


class Feed:
    """Hands out a game's updates in order, with no gap and no repeat.

    It collects updates from the moment it is made, but gives none until it is opened. So a caller
    makes a feed, then loads the game, then opens the feed, and nothing can slip between.
    """

    __slots__ = (
        "_filling",
        "_first",
        "_known",
        "_loader",
        "_pending",
        "_tasks",
        "_wake",
        "game_id",
        "is_open",
        "is_void",
        "opened_at",
        "seq",
        "turns",
    )

    def __init__(
        self, game_id: str, loader: GameLoader, tasks: Tasks, wake: Callable[["Feed"], None]
    ):
        """`wake` is called whenever `take` may have something to give."""
        self.game_id = game_id
        self.is_open = False
        self.is_void = False
        """It may have handed out events that the database has since lost."""
        self.seq = 0
        """The last event handed out."""
        self.opened_at = 0
        """The game's last event when it was opened. Anything up to there is catching up."""
        self.turns: TurnFilter | None = None
        """If set, updates that it does not let through wait for the next that it does."""
        self._loader, self._tasks, self._wake = loader, tasks, wake
        self._known = 0
        self._first: Update | None = None
        self._pending = deque[Update]()
        self._filling = False

    def open(self, game: Game, after: int, known: int) -> None:
        """With nothing to catch up on, the first update is the game with no events.

        `known` is the last event that other feeds have had, which may be past this `game`.
        """
        self.is_open, self.seq, self._known = True, after, max(self._known, game.seq, known)
        self.opened_at = game.seq
        if after == game.seq:
            self._first = Update(game)
        self._wake(self)

    def close(self) -> None:
        self.is_open, self._first = False, None
        self._pending.clear()

    def void(self) -> None:
        self.is_void = True
        self._wake(self)

    def offer(self, update: Update) -> None:
        if len(self._pending) >= MAX_PENDING:
            self._pending.clear()
        self._pending.append(update)
        self._known = max(self._known, update.game.seq)
        if self.is_open and (not self.turns or self.turns.lets_through(update.game)):
            self._wake(self)

    def repeat(self, update: Update) -> None:
        """Give the game once more, if the viewer has reached it and takes all its news."""
        if self.is_open and self.seq == update.game.seq and not self.turns:
            self._first = update
            self._wake(self)

    def take(self) -> list[Update]:
        """The updates that are ready, each starting where the last one ended."""
        if not self.is_open:
            return []
        if first := self._first:
            self._first = None
            if self._pending or self.seq < self._known:
                self._wake(self)
            return [first]
        ready = []
        while self._pending and self._pending[0].after <= self.seq:
            if (update := self._pending.popleft()).game.seq > self.seq:
                ready.append(update if update.after == self.seq else update.since(self.seq))
                self.seq = update.game.seq
        if self.seq < self._known and not self._filling:
            self._filling = True
            self._tasks.spawn(self._fill_gap())
        return ready

    async def _fill_gap(self) -> None:
        try:
            while self.is_open:
                try:
                    update = await self._loader.shared_updates_after(self.game_id, self.seq)
                except Unavailable:
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                if update and self.is_open:
                    self._pending.appendleft(update)
                    self._wake(self)
                return
        finally:
            self._filling = False


class TurnFilter:
    """For `?news=turns`: picks the changes that a seated player is told of at once.

    It must be shown the game when the feed opens, and again after each update.
    """

    def __init__(self, player: str, game: Game) -> None:
        self._player = player
        self._standing: object = None
        self._turn: tuple[int, object] | None = None
        self._timeouts = self._ordered_moves = 0
        self.lets_through(game)

    def lets_through(self, game: Game) -> bool:
        seat, state, status = game.seat_of(self._player), game.state, game.status
        resigned = state is not None and seat in state.resigned
        asking = len([each for each in game.seats if each.pause_seconds or each.resume_asked])
        standing, turn = (status, seat is None, resigned, game.paused_until, asking), None
        if state and status == "playing" and state.to_act == seat and not resigned:
            turn = (state.move_number, game.countdown)
        own = FREE if seat is None else game.seats[seat]
        # A player's own move ends their run of timeouts.
        moved_for = own.timeouts > self._timeouts or bool(own.timeouts and self._turn and not turn)
        moved_for |= own.ordered_moves > self._ordered_moves
        is_news = standing != self._standing or turn not in (None, self._turn) or moved_for
        self._standing, self._turn = standing, turn
        self._timeouts, self._ordered_moves = own.timeouts, own.ordered_moves
        return is_news or seat is None
