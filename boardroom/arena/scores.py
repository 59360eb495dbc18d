"""A bot's totals over a run."""

from dataclasses import dataclass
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

    def add(self, result: BotResult) -> None:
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
        losses, weight = max(self.games - self.wins, 0.0), self.games + _Z**2
        centre = (self.wins + _Z**2 / 2) / weight
        reach = _Z * sqrt(self.wins * losses / self.games + _Z**2 / 4) / weight
        return (centre - reach if self.wins else 0.0), (centre + reach if losses else 1.0)

    @property
    def mean_cash(self) -> float:
        return self.cash / self.games

    @property
    def ms_per_move(self) -> float | None:
        return 1000 * self.seconds / self.moves if self.moves else None
