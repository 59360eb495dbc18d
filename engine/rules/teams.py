"""Who plays with whom.

A side is what wins or loses: a team, or without teams a single seat. Either way, a seat's side is
its number modulo the number of sides.
"""

from collections.abc import Collection, Mapping

from engine.errors import Malformed
from engine.rules.figures import MAX_PLAYERS, MIN_PLAYERS
from engine.rules.options import Options, Teams

TEAM_COUNTS: Mapping[Teams, int] = {"none": 0, "two": 2, "three": 3}


def side_count(options: Options, players: int) -> int:
    return TEAM_COUNTS[options.teams] or players


def sides_left(sides: int, players: int, resigned: Collection[int]) -> set[int]:
    """A side has resigned once all its seats have."""
    return {seat % sides for seat in range(players) if seat not in resigned}


def table_sizes(options: Options) -> range:
    """How many may play. Teams are of one size, and have two seats or more."""
    if teams := TEAM_COUNTS[options.teams]:
        return range(2 * teams, MAX_PLAYERS + 1, teams)
    return range(MIN_PLAYERS, MAX_PLAYERS + 1)


def check_teams(options: Options, players: int, field: str = "players") -> None:
    if options.teams != "none" and players not in table_sizes(options):
        sizes = " or ".join(map(str, table_sizes(options)))
        raise Malformed(f"{options.teams} teams need {sizes} players, not {players}", field)
