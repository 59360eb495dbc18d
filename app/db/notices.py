"""What replicas tell each other. A notice is only a hint: the tables are the truth."""

from dataclasses import dataclass

CHANNEL = "boardroom"


@dataclass(frozen=True, slots=True)
class Notice:
    games: tuple[tuple[str, int], ...] = ()
    """Games that changed, each with its new `seq`."""
    seated: tuple[tuple[str, str], ...] = ()
    """A game, and a player who has just taken a seat in it."""
    players: tuple[str, ...] = ()
    """Players whose name, standing or tokens changed."""
    lobby: bool = False

    def text(self, origin: str) -> str:
        """The payload of a `NOTIFY`. The batch statement writes the same form, in SQL."""
        words = [
            origin,
            *(f"game:{game}:{seq}" for game, seq in self.games),
            *(f"seat:{game}:{player}" for game, player in self.seated),
            *(f"player:{player}" for player in self.players),
            *["lobby"] * self.lobby,
        ]
        return " ".join(words)

    @classmethod
    def parse(cls, text: str) -> "Notice":
        """Words of other kinds are skipped, so that a newer replica can add some."""
        words = [word.split(":") for word in text.split()[1:]]
        return cls(
            games=tuple((word[1], int(word[2])) for word in words if word[0] == "game"),
            seated=tuple((word[1], word[2]) for word in words if word[0] == "seat"),
            players=tuple(word[1] for word in words if word[0] == "player"),
            lobby=["lobby"] in words,
        )
