"""One game of an arena run: what is to be played, and how it went."""

from dataclasses import dataclass
from random import Random

import engine
from boardroom.hosting.bot_loader import identity
from engine import Record, Rules, Tile


@dataclass(frozen=True, slots=True)
class Plan:
    """A run. Everything in its games that is left to chance follows from `seed`."""

    bots: tuple[str, ...]
    """As typed. A bot's number is its place here."""
    rules: Rules
    games: int
    seed: int
    move_seconds: float

    def deck(self, game: int) -> tuple[Tile, ...]:
        return engine.shuffled_deck(Random(f"deck {self.seed} {self.deck_number(game)}"))

    def deck_number(self, game: int) -> int:
        """Games are numbered from 0. A deck is kept until the bots would sit as they did before."""
        bots = [*map(identity, self.bots)]
        return game // next(n for n in range(1, len(bots) + 1) if bots[n:] + bots[:n] == bots)

    def seating(self, game: int) -> tuple[int, ...]:
        """The number of the bot in each seat. Moving everyone on keeps partners together."""
        return tuple([(seat - game) % len(self.bots) for seat in range(len(self.bots))])

    def seed_for(self, game: int, purpose: object) -> int:
        """A seed of 31 bits, which any language can use, and which says nothing of the deck."""
        return Random(f"{purpose} {self.seed} {game}").getrandbits(31)


@dataclass(frozen=True, slots=True)
class Forfeit:
    move_number: int
    reason: str
    trace: str
    position: str


@dataclass(frozen=True, slots=True)
class BotResult:
    """How one bot did in one game."""

    seat: int
    win: float
    """1 for a win, split among those who tie. Each partner has the whole of a team's part."""
    cash: int
    moves: int
    seconds: float
    forfeit: Forfeit | None


@dataclass(frozen=True, slots=True)
class PlayedGame:
    number: int
    results: tuple[BotResult, ...]
    """By the bots' numbers."""
    record: Record
