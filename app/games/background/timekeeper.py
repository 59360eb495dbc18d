"""Waking the games that are due. Every timer is a row, so any replica can serve it."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress

from app.games.background.house_bots import HouseBots
from app.games.commands import deadlines
from app.games.commands.deadlines import IdleLimits
from app.games.commands.outages import OUTAGE, KnownOutages, Outage
from app.games.game import Change, Game
from app.games.pipeline import Pipeline
from app.games.store.timers import LEASE, TimerStore
from app.games.store.writer import Writer
from app.runtime import clock, metrics
from app.runtime.clock import Millis
from app.runtime.tasks import Tasks
from boardroom.wire.problems import Refusal

TICK_SECONDS = 0.25

_CLAIMS = 20
"""The games that are claimed at a time."""
_MOST_AWAKE = 100
_MOST_EXTENDED = 10_000
"""The clocks that are extended soon after an outage. Any others are when they fall due."""


class Timekeeper:
    def __init__(
        self,
        timers: TimerStore,
        writer: Writer,
        pipeline: Pipeline,
        house: HouseBots,
        idle_limits: IdleLimits,
        outages: KnownOutages,
    ) -> None:
        self._timers, self._writer, self._pipeline = timers, writer, pipeline
        self._house, self._idle_limits = house, idle_limits
        self._waking, self._extending = Tasks(), Tasks()
        self._outages = outages
        self._ticked_at = -math.inf

    @property
    def is_running(self) -> bool:
        return time.monotonic() - self._ticked_at < OUTAGE / 1000

    async def tick(self) -> None:
        while await self._wake_some():
            await self._waking.wait(TICK_SECONDS)
        await self._waking.wait(TICK_SECONDS)

    def stop(self) -> None:
        self._waking.cancel()
        self._extending.cancel()

    async def _wake_some(self) -> bool:
        """Says whether more games are due."""
        await self._writer.check()  # While no move can be stored, no clock should run.
        now, ended_an_outage = await self._timers.beat()
        known, due = self._outages, []
        # Reload the outages only after a gap in our heartbeats, since every outage causes one.
        if ended_an_outage or now - known.beat_at > OUTAGE:
            known.on_record = await self._timers.outages()
        known.beat_at = now
        if ended_an_outage:
            self._extending.cancel()
            self._extending.spawn(self._extend_clocks())
        if len(self._waking) < _MOST_AWAKE:
            due = await self._timers.claim(now, _CLAIMS)
        if is_behind := len(due) == _CLAIMS:
            # Claim the newest too: a clock that has only just run out has players waiting on it.
            due += await self._timers.claim(now, _CLAIMS, newest=True)
        for game_id in due:
            if not self._house.is_thinking(game_id):
                self._waking.spawn(self._wake(game_id, now, known.on_record))
        self._ticked_at = time.monotonic()
        return is_behind

    async def _extend_clocks(self) -> None:
        """Give each running clock its `clock_extended` event after an outage. This goes a game at
        a time, since a clock that falls due meanwhile is extended before it can run out."""
        known = self._outages
        await self._timers.forget_old_outages(known.beat_at)
        running = await self._timers.running_clocks(known.beat_at, _MOST_EXTENDED)
        for game_id in running:
            with suppress(Refusal):
                await self._wake(game_id, known.beat_at, known.on_record)

    async def _wake(self, game_id: str, now: Millis, outages: Sequence[Outage]) -> None:
        missed: set[Millis] = set()

        def decide(game: Game, _: Millis) -> Change | None:
            change = deadlines.on_due(game, now, self._idle_limits, outages)
            if change and change.move and change.by == "clock" and game.countdown:
                missed.add(game.countdown.deadline)
            return change

        game = await self._pipeline.settle(game_id, decide)
        for deadline in missed:
            metrics.clock_lateness.observe(max(0, clock.now() - deadline) / 1000)
        due = deadlines.due_at(game, self._idle_limits, outages)
        if (bot := game.bot_to_act) and due is not None and due <= now:
            # Keep the game for as long as the search may take, or another replica would start one.
            if (idle_limits := self._idle_limits.with_bot(bot)) > LEASE:
                await self._timers.put_off(game, now + idle_limits)
            self._house.take_turn(game)
        else:
            await self._timers.put_off(game, due)
