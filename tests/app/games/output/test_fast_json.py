"""The quick way to a seat's JSON gives what encoding its whole Game would."""

import json

import pytest

import engine
from app.games.commands import create, play, seating
from app.games.output.update import Update
from app.players.tokens import Caller
from app.runtime.clock import as_datetime
from boardroom.wire.events import Entry, Stamp
from boardroom.wire.game_requests import NewGame
from boardroom.wire.games import Clock
from boardroom.wire.messages import GameMessage
from boardroom.wire.players import Player
from engine.codec import view_json
from tests.support.records import PRINTED_EDITIONS, RECORDS

GAMES = [*RECORDS[::3], *PRINTED_EDITIONS[::2]]
NAMES = ["100%", "%b", "%(you)b %d", '"you":null', "%%", "\\"]


def changes_of(record, **settings):
    callers = [
        Caller(Player(f"{seat:016x}", name, "human"), False, "", 0)
        for seat, name in enumerate(NAMES[: record.players])
    ]
    request = NewGame(
        record.players,
        record.rules.id,
        engine.dump(record.rules.options),
        deck=record.deck,
        first_seat=record.first_seat,
        **settings,
    )
    yield (change := create.new_game(request, callers[0], 0))
    for caller in callers[1:]:
        yield (change := seating.join(change.game, 0, caller, change.game.setup.invite))
    for number, move in enumerate(record.moves):
        yield (change := play.make_move(change.game, 40 * number, move, "player"))
        if number == 50 and record.players > 2:
            yield (change := play.resign(change.game, 0, 1, "player"))


def entries_of(change, seat):
    last, at, move_number, by, events, _ = change
    return [
        Entry(Stamp(seq, as_datetime(at), move_number, by), engine.event_view(event, seat))
        for seq, event in zip(range(last - len(events) + 1, last + 1), events, strict=True)
    ]


@pytest.mark.parametrize("number", range(len(GAMES)))
def test_the_quick_json_is_that_of_the_dataclasses(number, monkeypatch):
    if number % 3 == 0:  # The cache overflows.
        monkeypatch.setattr(view_json, "_MOST_HANDS", 3)
    settings = {"visibility": "private", "clock": Clock(60)} if number % 2 else {}
    changes = list(changes_of(engine.load_record(GAMES[number]), **settings))
    assert changes[-1].game.status == "finished"
    now_and_in_hindsight = [Update(change.game, [change.stamped()]) for change in changes]
    now_and_in_hindsight += [Update(each.game, latest=changes[-1].game) for each in changes[::10]]
    for update in now_and_in_hindsight:
        for player in (None, *update.game.people):
            seat = update.game.seat_of(player)
            seen = [entry for change in update.changes for entry in entries_of(change, seat)]
            whole = GameMessage(update.shown_to(player), tuple(seen))
            quick, plain = update.message(player), engine.to_json(whole)
            assert (json.loads(quick), len(quick)) == (json.loads(plain), len(plain))
