"""Who sits with whom in a round. It is pure, given its source of chance.

The entrants are lined up by points, and the line is cut into tables. Then entrants with equal
points swap seats, to avoid repeated opponents and to share out the small tables. For `mixed`
pairing no one has any points, so anyone may swap with anyone.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, permutations
from random import Random
from typing import NamedTuple

from app.tournaments.tournament import Round

_STEPS, _STEPS_FOR_EACH_ENTRANT = 30_000, 30
"""The search's budget. It ends sooner if it finds a seating with no fault."""
_TRIES_IN_A_SWEEP = 8
_STEPS_BETWEEN_RESTS = 200
_SMALL_TABLE = 0.15
"""The penalty for a small table out of turn, where that of a repeated opponent is 1."""
_FIRST_HEAT, _LAST_HEAT = 0.3, 0.03
"""How much worse a swap may typically be, and still be made, at the search's start and end."""


class Seating(NamedTuple):
    tables: Sequence[Sequence[str]]
    """Each has its players by seat."""
    byes: Sequence[str] = ()


class _History:
    def __init__(self, rounds: Iterable[Round]) -> None:
        self.meetings = defaultdict[str, dict[str, int]](dict)
        self.byes, self.small_tables = Counter[str](), Counter[str]()
        for each in rounds:
            self.byes.update(each.byes)
            largest = max((len(table.players) for table in each.tables), default=0)
            for table in each.tables:
                if len(table.players) < largest:
                    self.small_tables.update(table.players)
                for player, other in permutations(table.players, 2):
                    met = self.meetings[player]
                    met[other] = met.get(other, 0) + 1


def table_sizes(entrants: int, seats: int) -> list[int]:
    """The fewest tables that seat everyone, as even as can be, and the largest first."""
    count = math.ceil(entrants / seats)
    return [entrants // count + (table < entrants % count) for table in range(count)]


def pair(
    points: Mapping[str, int],
    seats: int,
    earlier: Iterable[Round],
    chance: Random,
    rest: Callable[[], None] = lambda: None,
) -> Seating:
    """`points` names everyone who is to play. The tables come with the most points first.

    `rest` is called after about each millisecond of the search.
    """
    history, line = _History(earlier), list(points)
    chance.shuffle(line)
    line.sort(key=lambda player: -points[player])
    byes = []
    if 1 in table_sizes(len(line), seats):
        byes.append(min(reversed(line), key=lambda player: history.byes[player]))
        line.remove(byes[0])
    if not line:
        return Seating((), byes)
    tables = _cut(line, table_sizes(len(line), seats), points, history)
    tables = _Search(tables, points, history, chance).best(rest)
    return Seating([chance.sample(table, len(table)) for table in tables], byes)


def _cut(
    line: Sequence[str], sizes: Sequence[int], points: Mapping[str, int], history: _History
) -> list[list[str]]:
    """Cut the line into tables. The small ones go where people have had the fewest, and failing
    that where they keep each table's points closest together."""
    large = sizes[0]
    smalls = len(sizes) - sizes.count(large)
    # By the number of small tables among those cut so far: the least cost, and which they are.
    best: dict[int, tuple[int, int, tuple[int, ...]]] = {0: (0, 0, ())}
    for table in range(len(sizes)):
        options = defaultdict[int, list[tuple[int, int, tuple[int, ...]]]](list)
        for used, (repeats, spread, chosen) in best.items():
            run = line[table * large - used : (table + 1) * large - used]
            options[used].append((repeats, spread + points[run[0]] - points[run[-1]], chosen))
            if used < smalls:
                run = run[: large - 1]
                repeats += sum(history.small_tables[player] for player in run)
                spread += points[run[0]] - points[run[-1]]
                options[used + 1].append((repeats, spread, (*chosen, table)))
        best = {used: min(found) for used, found in options.items()}
    uncut, small = iter(line), best[smalls][2]
    return [list(islice(uncut, large - (table in small))) for table in range(len(sizes))]


class _Search:
    """Simulated annealing, in which only an entrant who is badly seated looks for a swap."""

    def __init__(
        self, tables: list[list[str]], points: Mapping[str, int], history: _History, chance: Random
    ) -> None:
        self._tables, self._meetings, self._chance = tables, history.meetings, chance
        self._table_of = {player: table for table in tables for player in table}
        self._large = max(map(len, tables))
        equals = defaultdict[int, list[str]](list)
        for player in self._table_of:
            equals[points[player]].append(player)
        self._equals = {player: equals[points[player]] for player in self._table_of}
        # Small tables are due to those who have had the fewest. Someone's `lead` is how many more
        # they have had than the last of those, so it is negative if they are owed one.
        counts = sorted(history.small_tables[player] for player in self._table_of)
        small_seats = sum(len(table) for table in tables if len(table) < self._large)
        level = counts[max(0, small_seats - 1)]
        self._lead = {player: history.small_tables[player] - level for player in self._table_of}

    def best(self, rest: Callable[[], None]) -> list[list[str]]:
        """The seating with the fewest repeats that was found, and then the fairest small tables."""
        budget = _STEPS + _STEPS_FOR_EACH_ENTRANT * len(self._table_of)
        rested_at = 0
        steps, least, best = 0, (math.inf, math.inf), self._tables
        while True:
            faults = {p: self._faults(p, table, p) for p, table in self._table_of.items()}
            repeats, unfairness = map(sum, zip(*faults.values(), strict=True))
            if (repeats, unfairness) < least:
                least, best = (repeats, unfairness), [[*table] for table in self._tables]
            troubled = [player for player, found in faults.items() if any(found)]
            if not troubled or steps >= budget:
                return best
            heat = _FIRST_HEAT * (_LAST_HEAT / _FIRST_HEAT) ** (steps / budget)
            for player in troubled:
                if steps - rested_at >= _STEPS_BETWEEN_RESTS:
                    rested_at = steps
                    rest()
                for other in self._chance.choices(self._equals[player], k=_TRIES_IN_A_SWEEP):
                    steps += 1
                    if self._swap(player, other, heat):
                        break
            steps += len(faults)

    def _swap(self, player: str, other: str, heat: float) -> bool:
        here, there = self._table_of[player], self._table_of[other]
        if here is there:
            return False
        before = self._penalty(player, here, player) + self._penalty(other, there, other)
        after = self._penalty(player, there, other) + self._penalty(other, here, player)
        if after > before and self._chance.random() >= math.exp((before - after) / heat):
            return False
        here[here.index(player)], there[there.index(other)] = other, player
        self._table_of[player], self._table_of[other] = there, here
        return True

    def _penalty(self, player: str, table: list[str], in_place_of: str) -> float:
        repeats, unfairness = self._faults(player, table, in_place_of)
        return repeats + _SMALL_TABLE * unfairness

    def _faults(self, player: str, table: list[str], in_place_of: str) -> tuple[int, int]:
        """A player's earlier meetings with the others at a table, and how unfair its size is."""
        met, lead = self._meetings[player], self._lead[player]
        repeats = sum([met[other] for other in table if other in met and other != in_place_of])
        return repeats, max(0, lead if len(table) < self._large else -lead)
