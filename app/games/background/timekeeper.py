"""Waking the games that are due. Every timer is a row, so any replica can serve it."""

from app.games.background.house_bots import HouseBots
from app.games.commands import deadlines
from app.games.pipeline import Pipeline
from app.games.store.timers import LEASE, MAX_CLAIMS, Claim, TimerStore
from app.runtime.tasks import Tasks

TICK_SECONDS = 0.25


class Timekeeper:
    def __init__(
        self, timers: TimerStore, pipeline: Pipeline, house: HouseBots, patience: deadlines.Patience
    ) -> None:
        self.waking = Tasks()
        self._timers, self._pipeline, self._house, self._patience = (
            timers,
            pipeline,
            house,
            patience,
        )

    async def tick(self) -> None:
        while True:
            claim = await self._timers.claim()
            for game_id in claim.games:
                self.waking.spawn(self._wake(game_id, claim))
            # A longer wait would make the next heartbeat late, which would look like an outage.
            await self.waking.wait(1)
            if len(claim.games) < MAX_CLAIMS:
                return

    async def _wake(self, game_id: str, claim: Claim) -> None:
        # Decide as of the claim's time, since only the outages up to then are known.
        game = await self._pipeline.settle(
            game_id, lambda game, _: deadlines.on_due(game, claim.at, self._patience, claim.outages)
        )
        due = deadlines.due_at(game, self._patience, claim.outages)
        if (bot := game.bot_to_act) and due is not None and due <= claim.at:
            # Keep the game for as long as the search may take, or another replica would start one.
            if (patience := self._patience.with_bot(bot)) > LEASE:
                await self._timers.put_off(game.id, game.seq, claim.at + patience)
            self._house.take_turn(game)
        else:
            await self._timers.put_off(game.id, game.seq, due)
