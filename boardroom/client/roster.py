"""The games that a bot is playing, and those that it has done with."""

import asyncio
from collections.abc import Callable, Collection, Sequence

from boardroom.bots.house import Bot
from boardroom.bots.programs import Program
from boardroom.client import telling
from boardroom.client.deciding import decider_for
from boardroom.client.link import Link
from boardroom.client.outcomes import Outcome, is_in_play
from boardroom.client.reading import Unknown
from boardroom.client.seats import Seat
from boardroom.client.sockets import News
from boardroom.wire.events import Entry
from boardroom.wire.frames import GameMessage, HelloMessage
from boardroom.wire.games import Game


class Roster:
    """Takes up every game in which the player sits, or `only` some of them."""

    def __init__(
        self, bot: Bot | Program, link: Link, tasks: asyncio.TaskGroup, only: Collection[str]
    ) -> None:
        self._bot, self._link, self._tasks, self._only = bot, link, tasks, only
        self.seats: dict[str, Seat] = {}
        self.outcomes: dict[str, Outcome] = {}
        self._announced: set[str] | None = None
        """The games of the last `hello` that have yet to be shown. None before the first."""
        self._changed = asyncio.Event()

    @property
    def waiting_matches(self) -> list[str]:
        games = (seat.game for seat in self.seats.values() if seat.game)
        return [game.id for game in games if game.matchmade and game.status == "waiting"]

    async def until(self, holds: Callable[[], object]) -> None:
        """Wait until something holds, with all of the player's games accounted for."""
        while self._announced != set() or not holds():
            self._changed.clear()
            await self._changed.wait()

    def greet(self, hello: HelloMessage) -> None:
        assert hello.player, "the client has a token"
        telling.connected(self._link.client.url, hello.player)
        if self._only and self._announced is None and (others := {*hello.games} - {*self._only}):
            telling.passed_over(len(others))
        self._announced = set(hello.games)
        # A game that ended meanwhile is not in `hello`, and only its own stream says how it did.
        for seat in self.seats.values():
            seat.catch_up()
        self._changed.set()

    def hear(self, news: News) -> None:
        if isinstance(news, GameMessage):
            self.see(news.game, news.events)
        elif isinstance(news, Unknown) and news.type == "game":
            telling.unreadable()
            self._account_for(news.fields.get("game", {}).get("id"))

    def see(self, game: Game, entries: Sequence[Entry] = ()) -> None:
        # A named game is reported even if it is over, but a seat that is only held must be joined.
        named = game.id in self._only and game.you is not None
        wanted = named if self._only else is_in_play(game)
        if wanted and game.id not in self.seats and game.id not in self.outcomes:
            self.seats[game.id] = Seat(game.id, self._link, decider_for(self._bot))
            self._tasks.create_task(self._play(game.id))
        if seat := self.seats.get(game.id):
            seat.hear(game, entries)
        self._account_for(game.id)

    def _account_for(self, game_id: str) -> None:
        if self._announced:
            self._announced.discard(game_id)
        self._changed.set()

    async def _play(self, game_id: str) -> None:
        outcome = self.outcomes[game_id] = await self.seats[game_id].play()
        del self.seats[game_id]
        telling.ended(outcome)
        self._changed.set()
