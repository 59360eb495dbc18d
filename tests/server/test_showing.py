"""The quick way to a seat's JSON gives what encoding its whole Game would."""

from dataclasses import replace

import pytest

import engine
from app.games import opening, play, seating
from app.games.showing import Update
from app.players.tokens import Caller
from boardroom.wire.players import Player
from boardroom.wire.requests import NewGame
from tests.support.records import RECORDS

IMPOSTORS = [
    '"you":null',
    '"invite":null',
    '}],"hand":null',
    '"legal_moves":[]',
    '{"seat":0,"cash":null,',
    '\\"you":null\\',
]


def changes_of(record, visibility):
    callers = [
        Caller(Player(f"{seat:016x}", name, "human"), False, "", 0)
        for seat, name in enumerate(IMPOSTORS[: record.players])
    ]
    request = NewGame(record.players, deck=record.deck, first_seat=record.first_seat)
    change = opening.new_game(replace(request, visibility=visibility), callers[0], 0)
    game = replace(change.game, setup=replace(change.game.setup, rules=record.rules))
    yield game
    for caller in callers[1:]:
        yield (game := seating.join(game, 0, caller, game.setup.invite).game)
    for move in record.moves:
        yield (game := play.make_move(game, 0, move, "player", timeouts=0).game)


@pytest.mark.parametrize("number", range(0, len(RECORDS), 3))
def test_a_seats_json_is_that_of_its_game(number):
    games = list(changes_of(engine.load_record(RECORDS[number]), ["public", "private"][number % 2]))
    assert games[-1].status == "finished"
    now_and_in_hindsight = [Update(game) for game in games]
    now_and_in_hindsight += [Update(game, latest=games[-1]) for game in games[::10]]
    for update in now_and_in_hindsight:
        for player in (None, *update.game.people):
            assert update.game_json(player) == engine.to_json(update.shown_to(player))
