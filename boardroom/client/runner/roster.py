"""The games that a bot is playing, and those that it has done with."""

import asyncio
from collections.abc import Callable

from boardroom.bots.house import Bot
from boardroom.client.parsing import Unknown
from boardroom.client.runner import log
from boardroom.client.runner.connection import Connection
from boardroom.client.runner.decider import decider_for
from boardroom.client.runner.outcome import Outcome, is_in_play
from boardroom.client.runner.seat_runner import SeatRunner
from boardroom.client.socket import News
from boardroom.hosting.exec_bot import Program
from boardroom.wire.games import Game
from boardroom.wire.messages import (
    GameMessage,
    HelloMessage,
    InvitationEndedMessage,
    InvitationMessage,
)


class Roster:
    """With `takes_all`, it takes up by itself every game in which the player sits."""

    def __init__(
        self,
        bot: Bot | Program,
        connection: Connection,
        tasks: asyncio.TaskGroup,
        *,
        takes_all: bool,
    ) -> None:
        self._bot, self._connection, self._tasks, self._takes_all = (
            bot,
            connection,
            tasks,
            takes_all,
        )
        self.seats: dict[str, SeatRunner] = {}
        self.outcomes: dict[str, Outcome] = {}
        self.player_id: str | None = None
        self.invitations: dict[str, Game] = {}
        """Those that have yet to be considered, oldest first."""
        self.accepted: set[str] = set()
        self._never_started: set[str] = set()
        """The tables that it found or was asked to, and lost before they started."""
        self._playing: dict[str, asyncio.Task[None]] = {}
        self._awaited: set[str] | None = None
        """The games of the last `hello` that have yet to be shown. None before the first."""
        self._changed = asyncio.Event()

    @property
    def waiting_matches(self) -> list[str]:
        return [game.id for game in self._waiting() if game.matchmade]

    @property
    def waiting_as_guest(self) -> list[str]:
        """The tables whose invitation or rematch it has accepted, and that wait for others."""
        return [game.id for game in self._waiting() if game.id in self.accepted]

    @property
    def busy_with(self) -> int:
        """How many games count against `at_once`."""
        return len(self.seats) - len(self.waiting_as_guest)

    @property
    def played(self) -> int:
        return len(self.outcomes) - len(self._never_started)

    def waiting_for(self, host: str | None) -> int:
        return sum(game.host == host for game in self._waiting())

    async def until(self, holds: Callable[[], object]) -> None:
        """Wait until something holds, with all of the player's games accounted for."""
        while not (self._connection.is_up and self._awaited == set() and holds()):
            self._changed.clear()
            await self._changed.wait()

    def on_hello(self, hello: HelloMessage) -> None:
        assert hello.player, "the client has a token"
        log.connected(self._connection.client.url, hello.player)
        self.player_id, self._awaited = hello.player.id, set(hello.games)
        self.invitations.clear()  # Those that still stand are about to be sent again.
        # A game that ended meanwhile is not in `hello`, and only its own stream says how it did.
        for seat in self.seats.values():
            seat.catch_up()
        self._changed.set()

    def on_news(self, news: News) -> None:
        match news:
            case GameMessage(game, events):
                if self._takes_all and is_in_play(game):
                    self._open_seat(game.id)
                if seat := self.seats.get(game.id):
                    seat.update(game, events)
                self._mark_shown(game.id)
            case InvitationMessage(game):
                self.invitations[game.id] = game
                self._changed.set()
            case InvitationEndedMessage(game_id):
                self.invitations.pop(game_id, None)
            case Unknown("game", {"game": {"id": str(game_id)}}):
                log.unreadable(game_id)
                self._mark_shown(game_id)

    def add_game(self, game: Game) -> None:
        """A game in which the player has just been given a seat, over HTTP."""
        self._open_seat(game.id)
        if seat := self.seats.get(game.id):
            seat.update(game, ())
        self._changed.set()

    def stop(self) -> None:
        for task in self._playing.values():
            task.cancel()

    def _waiting(self) -> list[Game]:
        games = (seat.game for seat in self.seats.values() if seat.game)
        return [game for game in games if game.status == "waiting"]

    def _open_seat(self, game_id: str) -> None:
        outcome = self.outcomes.get(game_id)
        # Matchmaking, or another invitation, may lead back to a table that the player had left.
        if game_id not in self.seats and (outcome is None or outcome.ending == "unseated"):
            self.outcomes.pop(game_id, None)
            self._never_started.discard(game_id)
            self.seats[game_id] = SeatRunner(game_id, self._connection, decider_for(self._bot))
            self._playing[game_id] = self._tasks.create_task(self._play(game_id))

    def _mark_shown(self, game_id: str) -> None:
        if self._awaited:
            self._awaited.discard(game_id)
        self._changed.set()

    async def _play(self, game_id: str) -> None:
        outcome = self.outcomes[game_id] = await self.seats[game_id].play()
        game = self.seats.pop(game_id).game
        del self._playing[game_id]
        if game and game.state is None and (game.matchmade or game_id in self.accepted):
            self._never_started.add(game_id)
        self.accepted.discard(game_id)
        log.ended(outcome)
        self._changed.set()
