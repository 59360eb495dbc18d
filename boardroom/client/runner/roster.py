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
    TournamentMessage,
)


class Roster:
    """With `takes_all`, it plays every game in which the player sits, and not only those added.
    With the id of a `tournament`, it plays each of that tournament's games.

    With `accepts`, a table that the player was invited to counts as accepted by this run, so that
    the bot's limits hold after a restart too.
    """

    def __init__(
        self,
        bot: Bot | Program,
        connection: Connection,
        tasks: asyncio.TaskGroup,
        *,
        takes_all: bool,
        accepts: bool,
        tournament: str | None = None,
    ) -> None:
        self._bot, self._connection, self._tasks = bot, connection, tasks
        self._takes_all, self._accepts, self._tournament = takes_all, accepts, tournament
        self.tournament_may_have_changed = False
        self.seats: dict[str, SeatRunner] = {}
        self.outcomes: dict[str, Outcome] = {}
        self.player_id: str | None = None
        self.invitations: dict[str, Game] = {}
        """The invitations and rematches that have yet to be answered, oldest first."""
        self.accepted: set[str] = set()
        """The unfinished games whose invitation or rematch the bot has accepted."""
        self._never_started: set[str] = set()
        """The matchmade and offered tables that it lost before their start, which do not count."""
        self._resigned_at: dict[str, int] = {}
        """By game, the `seq` at which a seat was seen to be resigned. It may be taken back."""
        self._playing: dict[str, asyncio.Task[None]] = {}
        self._awaited: set[str] | None = None
        """The games in the last `hello` whose first message is yet to come. None before one."""
        self._changed = asyncio.Event()

    @property
    def unfinished(self) -> dict[str, SeatRunner]:
        """The seats, without any whose game has just ended."""
        return {id: seat for id, seat in self.seats.items() if seat.game and is_in_play(seat.game)}

    @property
    def waiting_matches(self) -> list[Game]:
        return [game for game in self._waiting() if game.matchmade]

    @property
    def waiting_as_guest(self) -> list[Game]:
        """The tables whose invitation or rematch the bot has accepted, and that wait for others."""
        return [game for game in self._waiting() if game.id in self.accepted]

    @property
    def busy_with(self) -> int:
        """How many games keep the bot from seeking another. A rematch that waits does not."""
        return len(self.seats) - len(self.waiting_as_guest)

    @property
    def played(self) -> int:
        return len(self.outcomes) - len(self._never_started)

    async def until(self, holds: Callable[[], object]) -> None:
        """Wait until a condition holds, while connected and knowing of all the player's games."""
        while not (self._connection.is_up and self._awaited == set() and holds()):
            self._changed.clear()
            await self._changed.wait()

    def on_hello(self, hello: HelloMessage) -> None:
        assert hello.player, "the client has a token"
        log.connected(self._connection.client.url, hello.player)
        self.player_id, self._awaited = hello.player.id, set(hello.games)
        self.invitations.clear()  # The server now sends again each one that still stands.
        # A game that ended meanwhile is not in `hello`, and only its own stream says how it did.
        for seat in self.seats.values():
            seat.catch_up()
        self.tournament_may_have_changed = True
        self._changed.set()

    def on_news(self, news: News) -> None:
        match news:
            case GameMessage(game, events):
                is_in_tournament = self._tournament and game.tournament == self._tournament
                if (self._takes_all or is_in_tournament) and is_in_play(game):
                    self._open_seat(game)
                if seat := self.seats.get(game.id):
                    seat.update(game, events)
                    if self._accepts and (self.player_id in game.invited or game.rematch_of):
                        self.accepted.add(game.id)
                self._mark_shown(game.id)
            case InvitationMessage(game):
                self.invitations[game.id] = game
                self._changed.set()
            case InvitationEndedMessage(game_id):
                self.invitations.pop(game_id, None)
            case TournamentMessage(self._tournament):
                self.tournament_may_have_changed = True
                self._changed.set()
            case Unknown("game", {"game": {"id": str(game_id)}}):
                log.unreadable(game_id)
                self._mark_shown(game_id)

    def add_game(self, game: Game, offered_by: str | None = None) -> None:
        """Play a game in which the player has just been given a seat, over HTTP."""
        self._open_seat(game)
        if seat := self.seats.get(game.id):
            seat.update(game, ())
            seat.people.update(filter(None, [offered_by]))
        self._changed.set()

    def stop(self) -> None:
        for task in self._playing.values():
            task.cancel()

    def _waiting(self) -> list[Game]:
        games = (seat.game for seat in self.seats.values() if seat.game)
        return [game for game in games if game.status == "waiting"]

    def _open_seat(self, game: Game) -> None:
        game_id, outcome = game.id, self.outcomes.get(game.id)
        is_back = is_in_play(game) and game.seq > self._resigned_at.get(game_id, game.seq)
        # Matchmaking, or another invitation, may lead back to a table that the player had left.
        if game_id not in self.seats and (
            outcome is None or outcome.ending == "unseated" or is_back
        ):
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
        if game and outcome.ending == "resigned":
            self._resigned_at[game_id] = game.seq
        self.accepted.discard(game_id)
        self.tournament_may_have_changed = True
        log.ended(outcome)
        self._changed.set()
