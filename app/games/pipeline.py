"""The pipeline that every change goes through: load, decide, commit, publish.

It works in rounds. Each decides all the requests that are ready, and commits the plain changes
among them together. Any other wait is left to a task, so that it holds up no round.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from app.db.database import Unavailable
from app.db.notices import Notices
from app.games.commands import ordering, pausing, seating
from app.games.commands.deadlines import IdleLimits
from app.games.game import Change, Game
from app.games.live.hub import Hub
from app.games.loader import GameLoader, Loaded
from app.games.output.update import Update
from app.games.store.plan_commit import commit_for, is_plain, orders_commit_for, plain_commit_for
from app.games.store.rows import NO_EXTRAS, Commit, Extras, Quotas
from app.games.store.writer import MAX_BATCH, Stored, Writer
from app.runtime import clock, metrics
from app.runtime.batcher import Batcher
from app.runtime.tasks import Tasks, resolve
from boardroom.wire.problems import Refusal

Decide: TypeAlias = Callable[[Game, clock.Millis], Change | None]
"""Pure, since it may be asked more than once. It raises `Refusal`, or gives None for no change."""

Instead: TypeAlias = Callable[[Game, Refusal], Awaitable[Update | None]]
"""Looks for an answer to give in place of a refusal."""

WhoHasGone: TypeAlias = Callable[[Mapping[str, clock.Millis]], Awaitable[Collection[str]]]
"""Takes players with when each sat down, and gives those who have left the site since."""

DEADLINE_SECONDS = 4
_SECONDS_BETWEEN_LOOKS = 0.1
_PAUSES_FOR_A_LOCK = (0.002, 0.005, 0.01, 0.02, 0.05, *[0.1] * 24)
"""Seconds between tries at a game that is locked. It is usually free again at once."""


class _Request(NamedTuple):
    game_id: str
    decide: Decide
    instead: Instead | None
    extras: Extras
    has_caller: bool
    answer: asyncio.Future[Update]
    deadline: float
    pauses: Iterator[float]


class _Attempt(NamedTuple):
    request: _Request
    loaded: Loaded
    is_cached: bool
    at: clock.Millis
    """When it was ready for a round, so that the wait for one costs its player no time."""


class _Plan(NamedTuple):
    attempt: _Attempt
    change: Change
    commit: Commit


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
        """For each game that is being changed, its requests. The first is under way."""
        self._is_watching_deadlines = False
        self._rounds = Batcher(self._round, MAX_BATCH, tasks)
        self.on_bots_turn: Callable[[Game], None] = lambda _: None
        self.on_orders_turn: Callable[[Game], None] = lambda _: None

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

        A caller who gives up ends only their own wait, so a change that is committed is always
        published too.
        """
        answer: asyncio.Future[Update] = asyncio.get_running_loop().create_future()
        due, pauses = time.monotonic() + DEADLINE_SECONDS, iter(_PAUSES_FOR_A_LOCK)
        queue = self._queues.setdefault(game_id, deque())
        queue.append(_Request(game_id, decide, instead, extras, has_caller, answer, due, pauses))
        if len(queue) == 1:
            self._begin_attempt(game_id)
        if not self._is_watching_deadlines:
            self._watch_deadlines()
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

    def _watch_deadlines(self) -> None:
        """Refuse the requests that are overdue, and look again soon while any request waits.

        A timer for each would be simpler, and `docs/performance.md` has what it costs.
        """
        now = time.monotonic()
        for request in chain.from_iterable(self._queues.values()):
            if request.deadline <= now:
                resolve(request.answer, Unavailable())
        self._is_watching_deadlines = bool(self._queues)
        if self._queues:
            asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self._watch_deadlines)

    def _begin_attempt(self, game_id: str) -> None:
        """Begin on the first of a game's requests that has no answer yet."""
        queue = self._queues[game_id]
        while queue and queue[0].answer.done():
            queue.popleft()
        if not queue:
            del self._queues[game_id]
        elif loaded := self._loader.cached(game_id):
            self._rounds.add(_Attempt(queue[0], loaded, True, clock.now()))
        else:
            self._tasks.spawn(self._load(queue[0]))

    def _end_attempt(self, request: _Request, outcome: Update | Exception | None) -> None:
        """None means that the game has turned out to be different, and must be decided on again."""
        if outcome is not None:
            resolve(request.answer, outcome)
        self._begin_attempt(request.game_id)

    def _end_in_a_task(self, request: _Request, work: Awaitable[Update | None]) -> None:
        async def wait() -> None:
            outcome: Update | Exception | None
            try:
                outcome = await work
            except Exception as error:
                outcome = error
            self._end_attempt(request, outcome)

        self._tasks.spawn(wait())

    async def _load(self, request: _Request) -> None:
        try:
            loaded = await self._loader.load(request.game_id)
        except Exception as error:
            self._end_attempt(request, error)
        else:
            self._rounds.add(_Attempt(request, loaded, False, clock.now()))

    async def _round(self, attempts: list[_Attempt]) -> None:
        plans = [plan for attempt in attempts if (plan := self._decide(attempt))]
        results = await self._writer.commit_together([plan.commit for plan in plans])
        if any(isinstance(each, Unavailable) for each in results):
            for attempt in self._rounds.take_waiting():
                self._end_attempt(attempt.request, Unavailable())
        for plan, stored in zip(plans, results, strict=True):
            try:
                self._after_commit(plan, stored)
            except Exception as error:
                self._end_attempt(plan.attempt.request, error)

    def _decide(self, attempt: _Attempt) -> _Plan | None:
        """Gives a plan if the change can be committed with others."""
        request, game = attempt.request, attempt.loaded.game
        if request.answer.done():  # Its caller has given up.
            self._end_attempt(request, None)
            return None
        try:
            change = request.decide(game, attempt.at)
            change = change and self._with_what_follows(change)
            if change and is_plain(game, change):
                return _Plan(attempt, change, plain_commit_for(game, change, self._idle_limits))
        except Refusal as refusal:
            self._end_in_a_task(request, self._without_change(attempt, refusal))
        except Exception as error:
            self._end_attempt(request, error)
        else:
            rest = self._commit_alone(attempt, change) if change else self._without_change(attempt)
            self._end_in_a_task(request, rest)
        return None

    def _with_what_follows(self, change: Change) -> Change:
        """Many kinds of change can complete an agreement to pause, or leave an order unfit."""
        outages = self._loader.outages.up_to(change.game.changed_at)
        return ordering.without_unfit_orders(pausing.once_agreed(change, outages))

    def _after_commit(self, plan: _Plan, stored: Stored) -> None:
        request, (game, read_at) = plan.attempt.request, plan.attempt.loaded
        if stored is True:
            self._end_attempt(request, self._publish(game, plan.change, read_at))
        elif stored is None:
            self._end_in_a_task(request, self._wait_for_lock(request))
        else:
            self._loader.drop(game.id)  # After an error, it may have been stored all the same.
            self._end_attempt(request, stored or None)

    async def _wait_for_lock(self, request: _Request) -> None:
        if (pause := next(request.pauses, None)) is None:
            self._loader.drop(request.game_id)
            self._writer.give_up_on_lock()
        await asyncio.sleep(pause)

    async def _without_change(
        self, attempt: _Attempt, refusal: Refusal | None = None
    ) -> Update | None:
        request, game = attempt.request, attempt.loaded.game
        if attempt.is_cached:
            # The cached game may be out of date. A commit would have found that out, but a refusal
            # or "no change" must be decided again, on the game as the database has it.
            self._loader.drop(game.id)
            return None
        if refusal is None:
            return await self.already_done(Update(game)) if request.has_caller else Update(game)
        if request.instead and (update := await request.instead(game, refusal)):
            return await self.already_done(update)
        raise refusal

    async def _commit_alone(self, attempt: _Attempt, change: Change) -> Update | None:
        game, read_at = attempt.loaded
        if not change.events:
            return await self._commit_orders(game, change.game, read_at)
        if game.state is None and (absent := await self._absent_at_start(game, change)):
            unseated = seating.without_the_absent(game, clock.now(), absent)
            await self._commit(game, unseated, read_at, NO_EXTRAS)
            return None
        return await self._commit(game, change, read_at, attempt.request.extras)

    async def _absent_at_start(self, game: Game, change: Change) -> Collection[str]:
        """If this change starts a game with a fast clock, those of its players who have gone."""
        if change.game.state is None or game.setup.is_slow:
            return ()
        waiting = {
            seat.player: seat.sat_at for seat in game.seats if not (seat.held or seat.house_bot)
        }
        return await self._who_has_gone(waiting) if waiting else ()

    async def _commit(
        self, before: Game | None, change: Change, read_at: float, extras: Extras
    ) -> Update | None:
        commit = commit_for(before, change, self._idle_limits, self._quotas, extras)
        assert commit.effects
        if not await self._is_stored(change.game, self._writer.commit(commit)):
            return None
        update = self._publish(before, change, read_at)
        self._notices.deliver(commit.effects.notices)
        return update

    async def _commit_orders(self, before: Game, game: Game, read_at: float) -> Update | None:
        commit = orders_commit_for(before, game, self._idle_limits, clock.now())
        if not await self._is_stored(game, self._writer.commit_orders(commit)):
            return None
        self._loader.put(Loaded(game, read_at))
        if game.ordered_move:
            self.on_orders_turn(game)
        return Update(game)

    async def _is_stored(self, game: Game, committing: Awaitable[bool]) -> bool:
        stored = False
        try:
            stored = await committing
        finally:
            # A commit that lost its connection may have happened all the same. Whatever became of
            # it, the next load and the next recheck will find out.
            if not stored:
                self._loader.drop(game.id)
        return stored

    def _publish(self, before: Game | None, change: Change, read_at: float) -> Update:
        game = self._loader.with_times(change.game)
        self._loader.put(Loaded(game, read_at))
        update = Update(game, [change.stamped()])
        if change.is_chat:  # The hub reads it back, along with who has blocked its author.
            self._hub.hear(game.id, game.seq)
        else:
            self._hub.publish(update)
        if game.bot_to_act and not (before and before.bot_to_act and before.state is game.state):
            self.on_bots_turn(game)
        elif game.ordered_move:
            self.on_orders_turn(game)
        _count(before, change)
        return update


def _count(before: Game | None, change: Change) -> None:
    if change.move:
        metrics.moves.labels(change.by).inc()
    if before is None or before.status != change.game.status:
        metrics.games.labels(change.game.status).inc()
