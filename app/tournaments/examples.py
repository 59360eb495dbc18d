"""A small tournament, for the examples in the API's docs."""

from app.games.examples import GAME_ID, NOW
from app.games.tournament_games import Finish
from app.players.examples import ADA, BOT
from app.players.profiles import Person
from app.players.tokens import Caller
from app.tournaments import commands, output, scoring
from app.tournaments.tournament import Entrant, Round, Table, Tournament
from boardroom.wire import tournaments as wire
from engine.internal import Reader

TOURNAMENT_ID = "1886fd3b7e10a8005c2d9e41"
NEW_TOURNAMENT = {
    "name": "Club championship",
    "rounds": 3,
    "final": True,
    "break_seconds": 300,
    "table": {"seats": 4, "ruleset": "classic", "clock": {"move_seconds": 60}, "bank_seconds": 300},
}
NEW_ADJUSTMENT = {"player": BOT.id, "points": -2, "reason": "Came late to round 2"}

_ENTRANTS = [Entrant(Person(player), "entered") for player in (ADA, BOT)]
_FINISHES = (Finish(1, 41_300, resigned=False), Finish(2, 36_900, resigned=False))
_ROUNDS = [Round(1, False, (Table(GAME_ID, (ADA.id, BOT.id), True, _FINISHES),))]
_ADAS_PART = wire.Participation("entered", GAME_ID, bye=False)


def tournament() -> wire.Tournament:
    return output.in_full(_after_one_round(), ADA.id, _ADAS_PART, (), ())


def page() -> wire.TournamentPage:
    return wire.TournamentPage((output.summary(_after_one_round(), _ADAS_PART, ()),), None)


def rounds() -> wire.Rounds:
    return output.rounds(_ROUNDS, _ENTRANTS)


def standings() -> wire.StandingsPage:
    items = tuple(map(output.standing, scoring.standings(_ENTRANTS, _ROUNDS, ())))
    return wire.StandingsPage(items, None, items[0])


def _after_one_round() -> Tournament:
    request = Reader(wire.NewTournament)(NEW_TOURNAMENT)
    new = commands.new_tournament(request, Caller(ADA, True, "", 0), NOW)
    return new._replace(
        id=TOURNAMENT_ID, status="playing", called=1, round=1, break_since=NOW, entrant_count=2
    )
