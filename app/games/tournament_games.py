"""All that a tournament can do with games: start them, read their outcomes, and resign a seat."""

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from app.games.commands import create, play
from app.games.commands.create import TournamentRules
from app.games.game import Game
from app.games.loader import GameLoader
from app.games.pipeline import Pipeline
from app.games.store.queries import GameStore
from app.players.profiles import Profiles
from app.runtime import clock
from app.runtime.damage import Damaged

SEATED_AT_ONCE = 24
"""The most players for one call of `start`. Their notice stays far under Postgres's 8,000 bytes."""


class Finish(NamedTuple):
    """How one seat finished."""

    rank: int
    cash: int
    resigned: bool


class Outcome(NamedTuple):
    """What a game has come to so far. Players are named by id."""

    is_over: bool
    finishes: Mapping[str, Finish]
    """Empty unless the game has a result."""
    no_shows: Collection[str]
    """Those whose seats were resigned before their first move."""


class TournamentGames:
    def __init__(
        self, pipeline: Pipeline, loader: GameLoader, store: GameStore, profiles: Profiles
    ) -> None:
        self._pipeline, self._loader = pipeline, loader
        self._store, self._profiles = store, profiles

    async def start(self, rules: TournamentRules, tables: Mapping[str, Sequence[str]]) -> None:
        """Start a game under each id, with these players by seat. An id in use is passed over."""
        read_at = time.monotonic()
        people = await self._profiles.people({id for ids in tables.values() for id in ids})
        changes = [
            create.tournament_game(game_id, rules, [people[id] for id in ids], clock.now())
            for game_id, ids in tables.items()
        ]
        await self._pipeline.open_started(changes, read_at)

    async def existing(self, ids: Collection[str]) -> set[str]:
        return {row.id for row in await self._store.versions(ids)}

    async def outcomes(self, ids: Collection[str]) -> dict[str, Outcome]:
        """By game. One that is damaged has no result, but is over once its row says so."""
        rows = await self._store.latest_of(ids)
        bare = {row.id: Outcome(row.status != "playing", {}, ()) for row in rows}
        return bare | {game.id: _outcome_of(game) for game in await self._loader.games_in(rows)}

    async def remove(self, game_id: str, player: str) -> None:
        with suppress(Damaged):
            await self._pipeline.settle(game_id, lambda game, now: play.remove(game, now, player))


def _outcome_of(game: Game) -> Outcome:
    ids, result = [seat.player for seat in game.seats], game.state and game.state.result
    finishes = {
        ids[each.seat]: Finish(each.rank, each.cash, each.seat in game.resigned)
        for each in (result.standings if result else ())
    }
    no_shows = [ids[seat] for seat in game.resigned if game.seats[seat].unmoved]
    return Outcome(not game.is_open, finishes, no_shows)
