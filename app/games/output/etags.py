"""The tags of games that were read lately, so that a 304 need encode nothing."""

from cachetools import LRUCache

from app.games.game import Game

_GAMES = 20_000


class GameTags:
    """A tag is a hash of a whole body. It is kept while the game, its names and label stand."""

    def __init__(self) -> None:
        self._tags = LRUCache[str, tuple[object, dict[int | None, str]]](_GAMES)

    def by_seat(self, game: Game) -> dict[int | None, str]:
        """Those known for this position. The caller adds to it."""
        position = (game.seq, game.changed_at, game.people, game.label, game.countdown)
        known, tags = self._tags.get(game.id, (None, {}))
        if known != position:
            self._tags[game.id] = position, (tags := {})
        return tags
