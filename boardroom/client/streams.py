"""One game's events, gathered from messages that may overlap or leave gaps."""

from collections.abc import Sequence

from boardroom.wire.events import Entry
from boardroom.wire.games import Game


class Stream:
    """After a reconnect or a new `watch`, the server's order holds only within each stream."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        """From the game's first event, with no gap."""
        self.game: Game | None = None
        """The newest that has been seen."""

    @property
    def seq(self) -> int:
        return len(self.entries)

    @property
    def is_whole(self) -> bool:
        """Every event that `game` reflects is here."""
        return self.game is not None and self.game.seq == self.seq

    def take(self, game: Game, entries: Sequence[Entry]) -> bool:
        """Keep what is new, and say whether the events followed on from those here."""
        if self.game is None or game.seq >= self.game.seq:
            self.game = game
        after = game.seq - len(entries)
        if after > self.seq:
            return False
        self.entries += entries[self.seq - after :]
        return True
