"""The bots' totals over an arena run, as a table or as JSON."""

import json
from dataclasses import asdict, dataclass, field
from math import sqrt
from statistics import NormalDist

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from boardroom.arena.plan import BotResult, Forfeit, Plan, PlayedGame
from boardroom.hosting.bot_loader import house_name
from boardroom.safe_text import printable
from engine import Move
from engine.internal import dump_options, side_count

_FORFEITS_IN_FULL = 3
"""How many of each bot's forfeits are shown with their details. More would bury the first."""

_HEADINGS = ("wins", "95% interval", "mean cash", "ms a move", "forfeits")

_Z = NormalDist().inv_cdf(0.975)


@dataclass(slots=True)
class Score:
    """One bot's totals. Its means can be read once it has played a game."""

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


class Scoreboard:
    def __init__(self, plan: Plan) -> None:
        self.games, self._plan = 0, plan
        self._names = [house_name(spelling) or spelling.strip() for spelling in plan.bots]
        self._scores = [Score() for _ in plan.bots]
        self._forfeits: list[dict[str, object]] = []
        self._deck = -1
        self._played_on_deck: set[tuple[Move, ...]] = set()

    def add(self, played: PlayedGame) -> list[str]:
        """Count a game. Returns what there is to say of its forfeits."""
        told, deck = [], self._plan.deck_number(played.number)
        if deck != self._deck:
            self._deck, self._played_on_deck = deck, set()
        repeat = played.record.moves in self._played_on_deck
        self._played_on_deck.add(played.record.moves)
        for bot, (score, result) in enumerate(zip(self._scores, played.results, strict=True)):
            score.add(result, deck, repeat=repeat)
            if forfeit := result.forfeit:
                place = {"game": played.number + 1, "bot": bot, "seat": result.seat}
                self._forfeits.append(place | asdict(forfeit))
                in_full = score.forfeits <= _FORFEITS_IN_FULL
                told.append(
                    _describe_forfeit(played.number + 1, self._names[bot], forfeit, in_full=in_full)
                )
        self.games += 1
        return told

    def seated_in(self, played: PlayedGame) -> list[str]:
        return [self._names[bot] for bot in self._plan.seating(played.number)]

    def as_json(self) -> str:
        rules = self._plan.rules
        bots = [
            {
                "name": name,
                "team": rules.team_of(bot),
                "win_share": score.win_share,
                "interval": score.interval,
                "wins": score.wins,
                "mean_cash": score.mean_cash,
                "ms_per_move": score.ms_per_move,
                "forfeits": score.forfeits,
            }
            for bot, (name, score) in enumerate(zip(self._names, self._scores, strict=True))
        ]
        run = {
            "ruleset": rules.id,
            "options": dump_options(rules),
            "games": self.games,
            "seed": self._plan.seed,
        }
        return json.dumps(
            run | {"repeats": self._repeats, "bots": bots, "forfeits": self._forfeits}
        )

    def as_text(self) -> str:
        figures = [Column(heading, justify="right", no_wrap=True) for heading in _HEADINGS]
        table = Table(Column("bot", overflow="fold"), *figures, box=None, pad_edge=False)
        rules = self._plan.rules
        for bot, (name, score) in enumerate(zip(self._names, self._scores, strict=True)):
            team = rules.team_of(bot)
            table.add_row(
                Text(printable(name if team is None else f"{name} (team {team})")),
                f"{score.win_share:.1%}",
                "{:.1%} to {:.1%}".format(*score.interval),
                f"${score.mean_cash:,.0f}",
                "-" if score.ms_per_move is None else f"{score.ms_per_move:,.2f}",
                str(score.forfeits),
            )
        console = Console()
        with console.capture() as shown:
            console.print(table)
        games = f"{self.games:,} game{'s' * (self.games != 1)} of {rules.name}"
        games += "".join(f", {name}={value}" for name, value in dump_options(rules).items())
        even = f"An even share is {1 / side_count(rules.options, len(self._names)):.1%}."
        parts = [f"{games}, seed {self._plan.seed}. {even}", shown.get().rstrip()]
        if self._repeats:
            parts.append(f"Some bots play alike: {self._repeats:,} of the games repeated another.")
        return "\n\n".join(parts)

    @property
    def _repeats(self) -> int:
        return self._scores[0].repeats


def _describe_forfeit(game: int, name: str, forfeit: Forfeit, *, in_full: bool) -> str:
    lines = [f"game {game}, move {forfeit.move_number}: {name} forfeits: it {forfeit.reason}"]
    if in_full:
        details = [*forfeit.trace.splitlines(), *forfeit.position.splitlines()]
        lines += [f"    {line}" for line in details]
    return "\n".join(map(printable, lines))
