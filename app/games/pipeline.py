"""The pipeline that every change goes through: load, decide, commit, publish."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from app.db.database import Unavailable
from app.db.notices import Notices
from app.games.commands.deadlines import Patience
from app.games.game import Change, Game
from app.games.live.hub import Hub
from app.games.loader import GameLoader, Loaded
from app.games.output.update import Update
from app.games.store.plan_commit import commit_for
from app.games.store.rows import NO_KEYS, Keys, Quotas
from app.games.store.writer import Writer
from app.runtime import clock, metrics
from app.runtime.tasks import Tasks, report
from boardroom.wire.problems import Refusal

Decide: TypeAlias = Callable[[Game, clock.Millis], Change | None]
"""Pure, since it may be asked more than once. It raises `Refusal`, or gives None for no change."""

Instead: TypeAlias = Callable[[Game, Refusal], Awaitable[Update | None]]
"""Looks for an answer to give in place of a refusal."""

_Request: TypeAlias = tuple[Decide, Instead | None, Keys, asyncio.Future[Update]]

DEADLINE_SECONDS = 4


class Pipeline:
    def __init__(
        self,
        loader: GameLoader,
        writer: Writer,
        hub: Hub,
        notices: Notices,
        tasks: Tasks,
        patience: Patience,
        quotas: Quotas,
    ) -> None:
        self._loader, self._writer, self._hub, self._tasks = loader, writer, hub, tasks
        self._notices, self._patience, self._quotas = notices, patience, quotas
        self._queues: dict[str, deque[_Request]] = {}
        """For each game that a task is working on, the changes that wait their turn."""
        self.on_bots_turn: Callable[[Game], None] = lambda _: None

    def change(
        self, game_id: str, decide: Decide, instead: Instead | None = None, keys: Keys = NO_KEYS
    ) -> asyncio.Future[Update]:
        """Make a change, which is done once it is committed. With no change, there are no events.

        The work runs in its own task. A caller who gives up ends only their own wait, so a change
        that is committed is always published too.
        """
        answer = _with_deadline()
        if (queue := self._queues.get(game_id)) is None:
            queue = self._queues[game_id] = deque()
            self._tasks.spawn(self._work_through(game_id, queue))
        queue.append((decide, instead, keys, answer))
        return answer

    async def settle(self, game_id: str, decide: Decide) -> Game:
        """Make changes until there are none to make, starting from the game in the database."""
        self._loader.drop(game_id)
        while (update := await self.change(game_id, decide)).changes:
            pass
        return update.game

    async def open(self, change: Change, keys: Keys) -> Update | None:
        """Store a new game. None if another already has its request key or its pool."""
        committing = self._commit(None, change, time.monotonic(), keys)
        return await asyncio.shield(self._tasks.spawn(committing))

    async def _work_through(self, game_id: str, queue: deque[_Request]) -> None:
        try:
            while queue:
                decide, instead, keys, answer = queue.popleft()
                try:
                    while not answer.done():
                        update = await self._attempt(game_id, decide, instead, keys)
                        if update and not answer.done():
                            answer.set_result(update)
                except Exception as error:
                    if answer.done():
                        report(error)
                    else:
                        answer.set_exception(error)
        finally:
            del self._queues[game_id]

    async def _attempt(
        self, game_id: str, decide: Decide, instead: Instead | None, keys: Keys
    ) -> Update | None:
        """None means that the game was out of date, and is no longer cached."""
        cached = self._loader.cached(game_id)
        game, read_at = cached or await self._loader.load(game_id)
        try:
            change = decide(game, clock.now())
        except Refusal as refusal:
            if not cached:
                if instead and (update := await instead(game, refusal)):
                    return update
                raise
            change = None
        if change:
            return await self._commit(game, change, read_at, keys)
        if not cached:
            return Update(game)
        # The cached game may be out of date. A commit would have found that out, but a refusal
        # or "no change" must be decided again, on the game as the database has it.
        self._loader.drop(game_id)
        return None

    async def _commit(
        self, before: Game | None, change: Change, read_at: float, keys: Keys
    ) -> Update | None:
        game, stored = change.game, False
        commit = commit_for(before, change, self._patience, self._quotas, keys)
        try:
            stored = await self._writer.commit(commit)
        finally:
            # A commit that lost its connection may have happened all the same. Whatever became of
            # it, the next load and the next recheck will find out.
            if not stored:
                self._loader.drop(game.id)
        if not stored:
            return None

        self._loader.put(Loaded(game, read_at))
        update = Update(game, [change.stamped()])
        self._hub.publish(update)
        if commit.effects:
            self._notices.deliver(commit.effects.notices)
        if game.bot_to_act and (before is None or before.state is not game.state):
            self.on_bots_turn(game)
        _count(before, change)
        return update


def _with_deadline() -> asyncio.Future[Update]:
    """A future that fails with `Unavailable` unless it is settled in time."""
    loop = asyncio.get_running_loop()
    answer: asyncio.Future[Update] = loop.create_future()

    def expire() -> None:
        if not answer.done():
            answer.set_exception(Unavailable())

    timer = loop.call_later(DEADLINE_SECONDS, expire)
    answer.add_done_callback(lambda _: timer.cancel())
    return answer


def _count(before: Game | None, change: Change) -> None:
    if change.move:
        metrics.moves.labels(change.by).inc()
    if before is None or before.status != change.game.status:
        metrics.games.labels(change.game.status).inc()
