"""A game and the events that led up to it, ready to be shown to any viewer."""

from collections.abc import Sequence

from app.games.game import Game, Stamped
from app.games.output import wire_fields
from app.games.output.fast_json import EventsJson, GameJson
from boardroom.wire import games as wire
from engine import to_json

_MESSAGE = b'{"type":"game","game":%b,"events":[%b]}'


class Update:
    """`player` is the viewer's id, or None for someone without a token."""

    def __init__(self, game: Game, changes: Sequence[Stamped] = (), latest: Game | None = None):
        """`latest` is the game as it stands now, if `game` is an earlier position of it."""
        self.game, self.changes = game, changes
        self.after = changes[0].after if changes else game.seq
        """The `seq` of the last event before these."""
        self._latest = latest or game
        self._game_json: GameJson | None = None
        self._events_json: EventsJson | None = None

    def since(self, seq: int) -> "Update":
        """Without the events up to `seq`."""
        if seq == self.after:
            return self
        later = [each.since(seq) for each in self.changes if each.seq > seq]
        return Update(self.game, later, self._latest)

    def shown_to(self, player: str | None, *, previews: bool = False) -> wire.Game:
        return wire_fields.game_for(self.game, player, self._latest, previews=previews)

    def summary_for(self, player: str | None) -> wire.GameSummary:
        return wire_fields.summary_for(self.game, self.game.seat_of(player))

    def game_json(self, player: str | None) -> bytes:
        """The JSON of `shown_to`."""
        seat = self.game.seat_of(player)
        if seat is None and self.game.is_organiser(player):  # A spectator, but for the invite.
            return to_json(self.shown_to(player))
        self._game_json = self._game_json or GameJson(self.game, self._latest)
        return self._game_json.of(seat)

    def events_json(self, player: str | None) -> bytes:
        """The events, separated by commas. Their secrets go by who has which seat now."""
        events = self._events_json = self._events_json or EventsJson(self.changes)
        return events.of(self._latest.seat_of(player)) if events.has_secrets else events.public

    def message(self, player: str | None, earlier: Sequence["Update"] = ()) -> bytes:
        """A socket's `game` message, which may also cover the updates that came just before."""
        events = self.events_json(player)
        if earlier:
            events = b",".join([*[update.events_json(player) for update in earlier], events])
        return _MESSAGE % (self.game_json(player), events)
