"""Tournaments as plain values, for testing decisions with no server."""

from app.games.tournament_games import Finish
from app.players.profiles import Person
from app.tournaments import commands
from app.tournaments.tournament import Entrant, Round, Table
from boardroom.wire.tournaments import NewTournament
from engine.internal import Reader
from tests.app.games.tables import ADA, caller
from tests.support.tournaments import settings

_read = Reader(NewTournament)


def new(**more):
    """Ada's tournament, created at time 0."""
    return commands.new_tournament(_read(settings(**more)), ADA, 0)


def in_a_break(since, **more):
    """With four entrants, after its first round."""
    after = {"status": "playing", "called": 1, "round": 1, "entrant_count": 4}
    return new(**more)._replace(**after, break_since=since)


def entrant(name, status="entered", *, gone=False, at=0):
    return Entrant(Person(caller(name).player, gone), status, at)


def finishes(*cash, resigned=()):
    merits = [(seat not in resigned, dollars) for seat, dollars in enumerate(cash)]
    return tuple(
        Finish(1 + sum(other > merit for other in merits), merit[1], not merit[0])
        for merit in merits
    )


def played(**cash):
    """A table at which these players finished with this cash."""
    return Table("game", tuple(cash), True, finishes(*cash.values()))


def round_of(seating, number=1):
    tables = tuple(Table("game", tuple(players)) for players in seating.tables)
    return Round(number, False, tables, tuple(seating.byes))
