"""The pipeline that every change goes through: load, decide, commit, publish."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from app.db.database import Unavailable
from app.db.notices import Notices
from app.games.commands import seating
from app.games.commands.deadlines import IdleLimits
from app.games.game import Change, Game
from app.games.live.hub import Hub
from app.games.loader import GameLoader, Loaded
from app.games.output.update import Update
from app.games.store.plan_commit import commit_for
from app.games.store.rows import NO_EXTRAS, Extras, Quotas
from app.games.store.writer import Writer
from app.runtime import clock, metrics
from app.runtime.tasks import Tasks, resolve
from boardroom.wire.problems import Refusal

Decide: TypeAlias = Callable[[Game, clock.Millis], Change | None]
"""Pure, since it may be asked more than once. It raises `Refusal`, or gives None for no change."""

Instead: TypeAlias = Callable[[Game, Refusal], Awaitable[Update | None]]
"""Looks for an answer to give in place of a refusal."""

WhoHasGone: TypeAlias = Callable[[Mapping[str, clock.Millis]], Awaitable[Collection[str]]]
"""Takes players with when each sat down, and gives those who have left the site since."""

DEADLINE_SECONDS = 4
_SLOW_CLOCK_SECONDS = 60 * 60
"""With a clock of this or more, or with none, a player need not be there when a game starts."""


class _Request(NamedTuple):
    decide: Decide
    instead: Instead | None
    extras: Extras
    has_caller: bool
    answer: asyncio.Future[Update]
    timer: asyncio.TimerHandle


class Pipeline:
    def __init__(
        self,
        loader: GameLoader,
        writer: Writer,
        hub: Hub,
        notices: Notices,
        tasks: Tasks,
        idle_limits: IdleLimits,
        quotas: Quotas,
        who_has_gone: WhoHasGone,
    ) -> None:
        self._loader, self._writer, self._hub, self._tasks = loader, writer, hub, tasks
        self._notices, self._idle_limits, self._quotas = notices, idle_limits, quotas
        self._who_has_gone = who_has_gone
        self._queues: dict[str, deque[_Request]] = {}
        """For each game that is being changed, the requests that wait their turn."""
        self.on_bots_turn: Callable[[Game], None] = lambda _: None

    def change(
        self,
        game_id: str,
        decide: Decide,
        instead: Instead | None = None,
        extras: Extras = NO_EXTRAS,
        *,
        has_caller: bool = True,
    ) -> asyncio.Future[Update]:
        """Make a change, which is done once it is committed. With no change, there are no events.

        The work runs in its own task. A caller who gives up ends only their own wait, so a change
        that is committed is always published too.
        """
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[Update] = loop.create_future()
        if (queue := self._queues.get(game_id)) is None:
            queue = self._queues[game_id] = deque()
            self._tasks.spawn(self._work_through(game_id))
        timer = loop.call_later(DEADLINE_SECONDS, _time_out, answer)
        queue.append(_Request(decide, instead, extras, has_caller, answer, timer))
        return answer

    async def settle(self, game_id: str, decide: Decide) -> Game:
        """Make changes until there are none to make, starting from the game in the database."""
        self._loader.drop(game_id)
        while (update := await self.change(game_id, decide, has_caller=False)).changes:
            pass
        return update.game

    async def open(self, change: Change, extras: Extras) -> Update | None:
        """Store a new game. None if another already has its request key or its pool."""
        committing = self._commit(None, change, time.monotonic(), extras)
        return await asyncio.shield(self._tasks.spawn(committing))

    async def open_started(self, changes: Sequence[Change], read_at: float) -> None:
        """Store new games that start at once, together. One whose id is in use is passed over."""

        async def commit_all() -> None:
            commits = [commit_for(None, each, self._idle_limits, self._quotas) for each in changes]
            stored = await self._writer.commit_started(commits)
            for change, commit in zip(changes, commits, strict=True):
                if change.game.id in stored and commit.effects:
                    self._publish(None, change, read_at)
                    self._notices.deliver(commit.effects.notices)

        await asyncio.shield(self._tasks.spawn(commit_all()))

    async def close_damaged(self, remains: Game, change: Change, extras: Extras) -> Update | None:
        """Store a change to a game that cannot be loaded. None if it has changed meanwhile."""
        committing = self._commit(remains, change, time.monotonic(), extras)
        return await asyncio.shield(self._tasks.spawn(committing))

    async def already_done(self, update: Update) -> Update:
        """The answer to a request that finds its work done, once that work is surely durable."""
        await self._writer.make_durable()
        return update

    async def _work_through(self, game_id: str) -> None:
        queue = self._queues[game_id]
        try:
            while queue:
                answer = (request := queue.popleft()).answer
                try:
                    while not answer.done():
                        if update := await self._attempt(game_id, request):
                            resolve(answer, update)
                except Exception as error:
                    resolve(answer, error)
                request.timer.cancel()
        finally:
            del self._queues[game_id]

    async def _attempt(self, game_id: str, request: _Request) -> Update | None:
        """None means that the game has turned out to be different, and must be decided on again."""
        decide, instead, extras, has_caller, *_ = request
        cached = self._loader.cached(game_id)
        game, read_at = cached or await self._loader.load(game_id)
        try:
            change = decide(game, clock.now())
        except Refusal as refusal:
            if not cached:
                if instead and (update := await instead(game, refusal)):
                    return await self.already_done(update)
                raise
            change = None
        if change and game.state is None and (absent := await self._absent_at_start(game, change)):
            unseated = seating.without_the_absent(game, clock.now(), absent)
            await self._commit(game, unseated, read_at, NO_EXTRAS)
            return None
        if change:
            return await self._commit(game, change, read_at, extras)
        if not cached:
            return await self.already_done(Update(game)) if has_caller else Update(game)
        # The cached game may be out of date. A commit would have found that out, but a refusal
        # or "no change" must be decided again, on the game as the database has it.
        self._loader.drop(game_id)
        return None

    async def _absent_at_start(self, game: Game, change: Change) -> Collection[str]:
        """If this change starts a game with a fast clock, those of its players who have gone."""
        seconds = game.setup.move_seconds
        if change.game.state is None or not seconds or seconds >= _SLOW_CLOCK_SECONDS:
            return ()
        waiting = {
            seat.player: seat.sat_at for seat in game.seats if not (seat.held or seat.house_bot)
        }
        return await self._who_has_gone(waiting) if waiting else ()

    async def _commit(
        self, before: Game | None, change: Change, read_at: float, extras: Extras
    ) -> Update | None:
        game, stored = change.game, False
        commit = commit_for(before, change, self._idle_limits, self._quotas, extras)
        try:
            stored = await self._writer.commit(commit)
        finally:
            # A commit that lost its connection may have happened all the same. Whatever became of
            # it, the next load and the next recheck will find out.
            if not stored:
                self._loader.drop(game.id)
        if not stored:
            return None
        update = self._publish(before, change, read_at)
        if commit.effects:
            self._notices.deliver(commit.effects.notices)
        return update

    def _publish(self, before: Game | None, change: Change, read_at: float) -> Update:
        game = change.game
        self._loader.put(Loaded(game, read_at))
        update = Update(game, [change.stamped()])
        if change.is_chat:  # The hub reads it back, along with who has blocked its author.
            self._hub.hear(game.id, game.seq)
        else:
            self._hub.publish(update)
        if game.bot_to_act and (before is None or before.state is not game.state):
            self.on_bots_turn(game)
        _count(before, change)
        return update


def _time_out(answer: asyncio.Future[Update]) -> None:
    resolve(answer, Unavailable())


def _count(before: Game | None, change: Change) -> None:
    if change.move:
        metrics.moves.labels(change.by).inc()
    if before is None or before.status != change.game.status:
        metrics.games.labels(change.game.status).inc()
