"""What an arena run tells people, and programs."""

import json
from dataclasses import asdict

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from boardroom.arena.plan import Forfeit, Plan, PlayedGame
from boardroom.arena.scores import Score
from boardroom.hosting.bot_loader import house_name
from boardroom.safe_text import printable
from engine import Move

_TOLD_IN_FULL = 3
"""For each bot. A bug that strikes in every game would scroll its own first report away."""

_HEADINGS = ("wins", "95% interval", "mean cash", "ms a move", "forfeits")


class Report:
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
                in_full = score.forfeits <= _TOLD_IN_FULL
                told.append(_story(played.number + 1, self._names[bot], forfeit, in_full=in_full))
        self.games += 1
        return told

    def seated_in(self, played: PlayedGame) -> list[str]:
        return [self._names[bot] for bot in self._plan.seating(played.number)]

    def as_json(self) -> str:
        bots = [
            {
                "name": name,
                "win_share": score.win_share,
                "interval": score.interval,
                "wins": score.wins,
                "mean_cash": score.mean_cash,
                "ms_per_move": score.ms_per_move,
                "forfeits": score.forfeits,
            }
            for name, score in zip(self._names, self._scores, strict=True)
        ]
        run = {"ruleset": self._plan.rules.id, "games": self.games, "seed": self._plan.seed}
        return json.dumps(
            run | {"repeats": self._repeats, "bots": bots, "forfeits": self._forfeits}
        )

    def printable(self) -> str:
        figures = [Column(heading, justify="right", no_wrap=True) for heading in _HEADINGS]
        table = Table(Column("bot", overflow="fold"), *figures, box=None, pad_edge=False)
        for name, score in zip(self._names, self._scores, strict=True):
            table.add_row(
                Text(printable(name)),
                f"{score.win_share:.1%}",
                "{:.1%} to {:.1%}".format(*score.interval),
                f"${score.mean_cash:,.0f}",
                "-" if score.ms_per_move is None else f"{score.ms_per_move:,.2f}",
                str(score.forfeits),
            )
        console = Console()
        with console.capture() as shown:
            console.print(table)
        games = f"{self.games:,} game{'s' * (self.games != 1)} of {self._plan.rules.name}"
        even = f"An even share is {1 / len(self._names):.1%}."
        parts = [f"{games}, seed {self._plan.seed}. {even}", shown.get().rstrip()]
        if self._repeats:
            parts.append(f"Some bots play alike: {self._repeats:,} of the games repeated another.")
        return "\n\n".join(parts)

    @property
    def _repeats(self) -> int:
        return self._scores[0].repeats


def _story(game: int, name: str, forfeit: Forfeit, *, in_full: bool) -> str:
    lines = [f"game {game}, move {forfeit.move_number}: {name} forfeits: it {forfeit.reason}"]
    if in_full:
        details = [*forfeit.trace.splitlines(), *forfeit.position.splitlines()]
        lines += [f"    {line}" for line in details]
    return "\n".join(map(printable, lines))
