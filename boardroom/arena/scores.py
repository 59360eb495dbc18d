"""A bot's totals over a run."""

from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist

from boardroom.arena.plan import BotResult

_Z = NormalDist().inv_cdf(0.975)


@dataclass(slots=True)
class Score:
    """The means need at least one game."""

    games: int = 0
    wins: float = 0.0
    cash: int = 0
    moves: int = 0
    seconds: float = 0.0
    forfeits: int = 0
    repeats: int = 0
    """Games that were another game over again, as when two bots play alike."""
    _by_deck: dict[int, list[float]] = field(default_factory=dict)

    def add(self, result: BotResult, deck: int, *, repeat: bool = False) -> None:
        self._by_deck.setdefault(deck, []).append(result.win)
        self.repeats += repeat
        self.games += 1
        self.wins += result.win
        self.cash += result.cash
        self.moves += result.moves
        self.seconds += result.seconds
        self.forfeits += result.forfeit is not None

    @property
    def win_share(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the win share. It holds up near 0 and 1, and for few games."""
        share, games = self.win_share, self._independent_games()
        wins, losses, weight = share * games, max(1 - share, 0.0) * games, games + _Z**2
        centre = (wins + _Z**2 / 2) / weight
        reach = _Z * sqrt(wins * losses / games + _Z**2 / 4) / weight
        return (centre - reach if wins else 0.0), (centre + reach if losses else 1.0)

    @property
    def mean_cash(self) -> float:
        return self.cash / self.games

    @property
    def ms_per_move(self) -> float | None:
        return 1000 * self.seconds / self.moves if self.moves else None

    def _independent_games(self) -> float:
        """How many games on decks of their own would say as much as these do.

        Games on one deck share its luck, so the share's variance is taken from how the decks
        differ. A few decks can agree by chance, so it never counts more games than there were.
        """
        share, decks, different = self.win_share, len(self._by_deck), self.games - self.repeats
        scatter = sum([(sum(wins) - share * len(wins)) ** 2 for wins in self._by_deck.values()])
        if decks < 2 or scatter < 1e-9:
            return different
        variance = scatter * decks / (decks - 1) / self.games**2
        return min(share * (1 - share) * self.games / (self.games - 1) / variance, different)
