"""What a socket is told, as the seats held for its player come and go."""

import json

from app.games.commands import create
from app.games.game import Seat
from app.games.live.invitations import InvitationWatch
from app.games.output.update import Update
from app.players.examples import ADA, BOT
from app.players.profiles import Person
from app.players.tokens import Caller
from boardroom.wire.game_requests import NewGame


def game():
    """One that holds a seat for the socket's player."""
    made = create.new_game(NewGame(2), Caller(ADA, False, "", 0), 0).game
    people = {**made.people, BOT.id: Person(BOT)}
    return made._replace(seats=(*made.seats, Seat(BOT.id, held=True)), people=people)


class Socket:
    def __init__(self, *games):
        self._queue, self._games = [], {each.id: Update(each) for each in games}
        self._watch = InvitationWatch(BOT.id, self._queue.append)

    def compare(self, held):
        self._watch.update(held, self._games)

    def read(self):
        frames = []
        while self._queue:
            if text := self._queue.pop(0)():
                frames.append(json.loads(text))
        return [
            (frame["type"], frame["game"]["id"] if frame["type"] == "invitation" else frame["game"])
            for frame in frames
        ]


def test_each_invitation_is_told_once_and_so_is_its_end():
    first, second = sorted([game(), game()], key=lambda each: each.id)
    socket = Socket(first, second)
    for _ in range(2):
        socket.compare({first.id: 1, second.id: 1})
    assert socket.read() == [("invitation", first.id), ("invitation", second.id)]
    for _ in range(2):
        socket.compare({second.id: 1})
    assert socket.read() == [("invitation_ended", first.id)]


def test_a_second_invitation_to_a_game_follows_the_end_of_the_first():
    socket = Socket(one := game())
    socket.compare({one.id: 1})
    socket.read()
    socket.compare({one.id: 5})
    assert socket.read() == [("invitation_ended", one.id), ("invitation", one.id)]


def test_a_socket_that_was_not_read_meanwhile_hears_nothing_of_what_came_and_went():
    socket = Socket(one := game())
    for seq in range(1, 100):
        socket.compare({one.id: seq})
        socket.compare({})
    assert socket.read() == []


def test_a_game_that_no_longer_holds_the_seat_is_not_shown():
    one = game()
    socket = Socket(one._replace(seats=one.seats[:1]))
    socket.compare({one.id: 1})
    assert socket.read() == []
