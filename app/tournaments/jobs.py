"""The two kinds of job that keep a tournament going with no one asking."""

import asyncio
from collections.abc import Iterable, Sequence

from app.games.commands.outages import KnownOutages
from app.jobs.runner import Work
from app.jobs.store import Claim, Retry
from app.runtime import clock
from app.runtime.tasks import Tasks
from app.tournaments import schedule
from app.tournaments.director import Director
from app.tournaments.store.changes import timer_key
from boardroom.wire.problems import Refusal

_SOON = clock.millis(0.5)


class Waking:
    """For a tournament whose timer has run out, or that has lost one of its people."""

    at_once = 4

    def __init__(self, director: Director, outages: KnownOutages) -> None:
        self._director, self._outages = director, outages

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        return [_through_outages(self._wake(claim.key)) for claim in claims]

    async def _wake(self, key: str) -> Retry | None:
        """Each change sets a new timer. This one is kept only if it went off too early."""
        tournament = await self._director.advance(key.partition(":")[0])
        if tournament is None or key != timer_key(tournament):
            return None
        due = schedule.due_at(tournament, self._outages.on_record)
        return None if due is None else Retry(max(due, clock.now() + _SOON), counts=False)


class Counting:
    """For games that have ended, or have lost a seat. Each tournament has its own kind of job, so
    all the claims are about one, and share a transaction."""

    at_once = 20

    def __init__(self, director: Director, tasks: Tasks) -> None:
        self._director, self._tasks = director, tasks

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        id = claims[0].kind.partition(":")[2]
        games = {claim.key.partition(":")[0] for claim in claims}
        counting = self._tasks.spawn(self._director.count(id, games))

        async def wait() -> None:
            await asyncio.shield(counting)

        return [_through_outages(wait()) for _ in claims]


async def _through_outages(work: Work) -> Retry | None:
    """Players are waiting, so a busy database is asked again at once, with no growing pause."""
    try:
        return await work
    except Refusal as refusal:
        if refusal.code == "unavailable":
            return Retry(clock.now() + _SOON, counts=False)
        if refusal.code == "tournament_not_found":  # It has been pruned.
            return None
        raise
