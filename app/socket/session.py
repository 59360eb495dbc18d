"""One authenticated socket, from `hello` until it closes."""

import logging
from asyncio import Future
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from starlette.types import Message, Receive, Send

from app.db.database import Unavailable
from app.games.game import Game
from app.games.live.feed import Feed
from app.games.live.hub import Hub
from app.games.live.invitations import InvitationWatch, LiveInvitations
from app.games.live.player_sockets import PlayerSocket, PlayerSockets
from app.games.live.subscriptions import Subscriptions
from app.games.live_lobby import LiveLobby, LobbyWatch
from app.games.output.update import Update
from app.games.service import GameService
from app.http.error_handlers import internal_error
from app.players.auth import Auth
from app.players.tokens import Caller, Tokens, id_of
from app.presence.live import LivePresence, PresenceWatches
from app.presence.tracker import Tracker
from app.runtime import clock, metrics
from app.runtime.admission import Admission
from app.runtime.limits import EVENT_BYTES, FREE_BYTES, Limits
from app.runtime.tasks import Tasks
from app.socket.send_queue import Flusher, FrameWriter, SendQueue
from app.tournaments.live import LiveTournaments
from boardroom.wire import messages
from boardroom.wire.presence import Terms
from boardroom.wire.problems import Refusal
from engine import Malformed, to_json
from engine.internal import Reader, Tagged, read_json

log = logging.getLogger(__name__)

_read_message: Reader[messages.ClientMessage] = Reader(Tagged[messages.ClientMessage])
POLICY_VIOLATION, INTERNAL_ERROR, TRY_AGAIN_LATER = 1008, 1011, 1013


@dataclass(frozen=True, slots=True)
class SocketServices:
    """What the socket uses of the features."""

    auth: Auth
    tokens: Tokens
    limits: Limits
    games: GameService
    lobby: LiveLobby
    hub: Hub
    sockets: PlayerSockets
    subscribe: Callable[[str | None, Callable[[Feed], None], bool], Subscriptions]
    admission: Admission
    tracker: Tracker
    presence: LivePresence
    invitations: LiveInvitations
    tournaments: LiveTournaments
    flusher: Flusher = field(default_factory=Flusher)


class SocketOptions(NamedTuple):
    """What a socket's URL asks for."""

    only_turns: bool
    accepting: bool
    terms: Terms | None


class Session:
    def __init__(
        self,
        services: SocketServices,
        caller: Caller | None,
        address: str,
        writer: FrameWriter,
        send: Send,
        tasks: Tasks,
        options: SocketOptions,
    ) -> None:
        self._services, self._address, self._send, self._tasks = services, address, send, tasks
        self.send_queue = SendQueue(writer, services.flusher, self.end)
        player, announce = id_of(caller), self.send_queue.announce
        self._subscriptions = services.subscribe(player, announce, options.only_turns)
        self._presence = PresenceWatches(
            services.presence, player, announce, services.limits.watches
        )
        self._accepting, self._terms = options.accepting, options.terms
        self.send_queue.subscriptions = self._subscriptions
        self._socket = PlayerSocket(caller, self._subscriptions, self._expel) if caller else None
        self._lobby: LobbyWatch | None = None
        self.winding_down = False

    async def run(self, receive: Receive, greeted: Callable[[], None]) -> None:
        with ExitStack() as exits:
            exits.callback(self._close)
            await self._start(exits, greeted)
            while (frame := await receive())["type"] == "websocket.receive":
                await self.send_queue.make_room()
                if not self.send_queue.closed:
                    await self._take(frame)

    async def _start(self, exits: ExitStack, greeted: Callable[[], None]) -> None:
        """Send `hello`, then the player's games, and then their invitations."""
        services, socket = self._services, self._socket
        if socket:
            services.sockets.arrive(socket)
            exits.callback(services.sockets.leave, socket)
            exits.enter_context(
                services.tracker.socket(
                    socket.caller.id, accepting=self._accepting, terms=self._terms
                )
            )
        await self._subscriptions.start(self._greet)
        greeted()
        if socket:
            services.sockets.greeted(socket)
            exits.enter_context(
                services.tournaments.telling(socket.caller.id, self.send_queue.announce)
            )
            invitations = InvitationWatch(socket.caller.id, self.send_queue.announce)
            exits.callback(services.invitations.unwatch, invitations)
            await services.invitations.watch(invitations)

    def _close(self) -> None:
        self.send_queue.close()
        self._socket = None
        self._subscriptions.close()
        self._presence.close()
        self._leave_lobby()

    def _greet(self, games: tuple[str, ...]) -> None:
        player = self._socket.caller.player if self._socket else None
        self.send_queue.announce(lambda: to_json(messages.HelloMessage(player, games)))

    async def _take(self, frame: Message) -> None:
        request_id, message = read_message(frame)
        try:
            caller = self._socket.caller if self._socket else None
            self._services.auth.count_request(caller, self._address)
            if isinstance(message, Refusal):
                raise message
            await self._handle(message)
        except Exception as error:
            self.send_queue.answer(error_message(request_id, error))

    async def _handle(self, message: messages.ClientMessage) -> None:
        """Each message gets exactly one answer: here, later, or by raising."""
        if isinstance(message, messages.PingMessage):
            return self.send_queue.answer(
                to_json(messages.PongMessage(clock.as_datetime(clock.now())))
            )
        if self.winding_down:
            raise Unavailable("this server is restarting; reconnect and send it again")
        socket, tokens = self._socket, self._services.tokens
        if socket and not tokens.trusts(socket.caller):
            await self._confirm(socket)

        ack = to_json(messages.AckMessage(message.id))
        match message:
            case messages.MoveMessage():
                if socket is None:
                    raise Refusal(
                        "unauthenticated", "a spectator cannot move; connect with a token"
                    )
                # Moves in different games go on side by side. One game's keep their order.
                moving = self._services.games.move(
                    socket.caller, message.game, message.move_number, message.move
                )
                moving.add_done_callback(partial(self._moved, message.id, ack))
            case messages.WatchMessage():
                await self._watch(message, ack)
            case messages.UnwatchMessage(game=game):
                self._subscriptions.unwatch(game)
                self.send_queue.release(game)
                self.send_queue.answer(ack)
            case messages.WatchLobbyMessage(changes=changes):
                self._leave_lobby()
                self.send_queue.answer(ack)
                self._lobby = self._services.lobby.watch(self.send_queue.announce, changes=changes)
            case messages.UnwatchLobbyMessage():
                self._leave_lobby()
                self.send_queue.answer(ack)
            case messages.WatchPresenceMessage():
                await self._watch_presence(message, ack)
            case messages.UnwatchPresenceMessage(game=game):
                self._presence.unwatch(game)
                self.send_queue.answer(ack)
            case messages.AuthMessage():
                raise Refusal.invalid("type", "this socket is authenticated already")
        return None

    async def _watch(self, message: messages.WatchMessage, ack: bytes) -> None:
        caller, reading = self._subscriptions.player or self._address, self._services.limits.reading
        reading.check(caller)
        async with self._services.admission.slot("sockets", caller):
            behind = await self._subscriptions.watch(
                message.game, message.after, message.invite, lambda: self.send_queue.answer(ack)
            )
        reading.reserve(caller, max(0, behind * EVENT_BYTES - FREE_BYTES))

    async def _watch_presence(self, message: messages.WatchPresenceMessage, ack: bytes) -> None:
        caller = self._subscriptions.player or self._address
        async with self._services.admission.slot("sockets", caller):
            await self._presence.watch(
                message.game, message.invite, lambda: self.send_queue.answer(ack)
            )

    def _moved(self, request_id: messages.RequestId, ack: bytes, moving: Future[Update]) -> None:
        if error := moving.exception():
            return self.send_queue.answer(error_message(request_id, error))
        game = moving.result().game
        # The seat was taken on another replica, whose notice has yet to arrive.
        if self._subscriptions.lacks(game.id) and game.is_open:
            following = self._tasks.spawn(self._subscriptions.take_seat(game.id, just_now=False))
            return following.add_done_callback(lambda _: self._acknowledge(game, ack))
        return self._acknowledge(game, ack)

    def _acknowledge(self, game: Game, ack: bytes) -> None:
        self._services.hub.hear(game.id, game.seq)
        self.send_queue.answer_after(game.id, game.seq, ack)

    async def _confirm(self, socket: PlayerSocket) -> None:
        try:
            socket.caller = await self._services.tokens.confirm(socket.caller)
        except Refusal as refusal:
            if refusal.code in ("unauthenticated", "banned"):
                self._expel(refusal)
            raise

    def _leave_lobby(self) -> None:
        if self._lobby:
            self._services.lobby.unwatch(self._lobby)
            self._lobby = None

    def _expel(self, why: Refusal) -> None:
        self.end(why, TRY_AGAIN_LATER if why.problem.retry_after else POLICY_VIOLATION)

    def end(self, error: Exception, code: int | None = None) -> None:
        if not self.send_queue.closed:
            self.send_queue.close()
            code = code or (TRY_AGAIN_LATER if isinstance(error, Unavailable) else INTERNAL_ERROR)
            self._tasks.spawn(hang_up(self._send, error, code))


async def hang_up(send: Send, error: Exception, code: int) -> None:
    """Say why, and close. A peer that has stopped reading is cut off by the transport."""
    with suppress(OSError, RuntimeError):
        await send({"type": "websocket.send", "text": error_message(None, error).decode()})
        await send({"type": "websocket.close", "code": code})


def read_message(frame: Message) -> tuple[str | int | None, messages.ClientMessage | Refusal]:
    """A frame's message, or why it is none; and its `id`, if that much could be read."""
    request_id = None
    try:
        value = read_json(frame.get("text") or frame.get("bytes") or "")
        if not isinstance(value, dict):
            raise Malformed("a message must be a JSON object")
        request_id = value.get("id") if messages.is_request_id(value.get("id")) else None
        return request_id, _read_message(value)
    except Malformed as error:
        return request_id, Refusal.of(error)


def error_message(request_id: str | int | None, error: BaseException) -> bytes:
    if not isinstance(error, Refusal):
        log.error("a socket message failed", exc_info=error)
        error = internal_error()
    metrics.refusals.labels(error.code).inc()
    return to_json(messages.ErrorMessage(request_id, error.problem))
