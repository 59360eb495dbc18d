"""A game and the events that led up to it, as the JSON that each viewer gets."""

from collections.abc import Callable, Sequence

from cachetools import LRUCache

from app.games.game import Game, Stamped
from app.games.output import wire_fields
from app.games.output.fast_json import EventsJson, GameJson
from boardroom.wire import games as wire
from engine import to_json

_GAMES_WITH_TAGS = 20_000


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

    def game_json(self, player: str | None, *, previews: bool = False) -> bytes:
        """The JSON of `shown_to`."""
        seat = self.game.seat_of(player)
        if previews or (seat is None and self.game.is_organiser(player)):  # These are rare.
            return to_json(self.shown_to(player, previews=previews))
        self._game_json = self._game_json or GameJson(self.game, self._latest)
        return self._game_json.of(seat)

    def message(self, player: str | None, earlier: Sequence["Update"] = ()) -> bytes:
        """A socket's `game` message, which may also cover the updates that came just before."""
        events = self._events(player)
        if earlier:
            events = b",".join([*[update._events(player) for update in earlier], events])
        return b'{"type":"game","game":%b,"events":[%b]}' % (self.game_json(player), events)

    def invitation(self, player: str) -> bytes:
        """A socket's `invitation` message."""
        return b'{"type":"invitation","game":%b}' % self.game_json(player)

    def move_result(self, player: str, *, previews: bool = False) -> bytes:
        """The JSON of a `MoveResult`, or of a `WhatIf`."""
        game = self.game_json(player, previews=previews)
        return b'{"game":%b,"events":[%b]}' % (game, self._events(player))

    def only_event(self, player: str) -> bytes:
        """The JSON of the event, for a change that has just one."""
        return self._events(player)

    @staticmethod
    def event_page(updates: Sequence["Update"], player: str | None, has_more: bool) -> bytes:
        """The JSON of an `EventPage`."""
        events = b",".join(update._events(player) for update in updates)
        return b'{"events":[%b],"has_more":%b}' % (events, to_json(has_more))

    def _events(self, player: str | None) -> bytes:
        """The events, separated by commas."""
        self._events_json = self._events_json or EventsJson(self.changes)
        return self._events_json.of(player, self._latest)


class GameTags:
    """Remembers the ETags of the games that were read lately, so that a 304 need encode nothing."""

    def __init__(self) -> None:
        self._tags = LRUCache[str, tuple[object, dict[str | None, str]]](_GAMES_WITH_TAGS)

    def tag_of(self, update: Update, player: str | None, hashed: Callable[[bytes], str]) -> str:
        """That of `update.game_json(player)`, where the update is the game as it stands now."""
        game = update.game
        position = (
            game.seq,
            game.changed_at,
            game.people,
            game.label,
            game.countdown,
            game.expires_at,
        )
        known, tags = self._tags.get(game.id, (None, {}))
        if known != position:
            self._tags[game.id] = position, (tags := {})
        viewer = player if game.is_member(player) else None
        if viewer not in tags:
            tags[viewer] = hashed(update.game_json(viewer))
        return tags[viewer]
