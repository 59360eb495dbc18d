"""When a mail about a game is sent, and what it says."""

import re
from dataclasses import replace

import pytest

from app.games.commands import create, pausing, play, seating
from app.mail.letters import Letters, inert
from app.mail.timing import Call, mail_time
from app.players.profiles import Person
from app.runtime.clock import DAY, HOUR
from boardroom.wire.players import Player
from tests.app.games.tables import ADA, BOB, EVE, after_a_move, table
from tests.engine.positions import position
from tests.support.mail import SITE

DELAY = 600_000


def time_of(kind, game, player="ada", last_moves=()):
    return mail_time(Call(kind, 5, game.id, player), game, dict(last_moves), DELAY)


@pytest.mark.parametrize(
    ("clock", "bank", "mail", "reminder"),
    [
        (None, None, DELAY + 5, None),
        (3599, 86_400, None, None),
        (3600, None, DELAY + 5, HOUR * 3 // 4),
        (86_400, 7 * 86_400, DELAY + 5, 7 * DAY),
    ],
)
def test_a_slow_turn_is_mailed_and_has_a_reminder_if_it_has_a_clock(clock, bank, mail, reminder):
    game = table(2, BOB, clock=clock, bank_seconds=bank)
    assert (time_of("turn.started", game), time_of("reminder", game)) == (mail, reminder)


def test_a_turn_is_mailed_while_it_is_half_taken_and_not_once_it_is_taken():
    game = after_a_move(table(3, BOB, EVE, clock=3600)._replace(state=position("T T")), 1000)
    assert time_of("turn.started", game, last_moves={0: 0}) == DELAY + 5
    assert time_of("reminder", game, last_moves={0: 0}) == 1000 + HOUR * 3 // 4
    game = after_a_move(game, 2000)
    assert time_of("turn.started", game, last_moves={0: 1}) is None
    while game.to_act != 0:
        game = after_a_move(game, 3000)
    assert time_of("turn.started", game, last_moves={0: 1, 1: 3, 2: 5}) is None


def test_no_turn_is_mailed_during_a_pause_or_to_a_resigned_seat():
    game = table(3, BOB, bots=("steady",), clock=3600)
    assert time_of("reminder", play.players_resignation(game, 0, "ada").game) is None
    for player in ("ada", "bob"):
        game = pausing.once_agreed(pausing.ask_to_pause(game, 0, player, 60)).game
    assert (time_of("turn.started", game), time_of("reminder", game)) == (None, None)


def test_an_invitation_is_mailed_at_once_and_only_until_it_is_answered():
    game = table(3, clock=60, invited=("bob",))
    assert time_of("invitation.created", game, "bob") == 5
    for answer in (seating.join(game, 0, BOB), seating.leave(game, 0, "bob")):
        assert time_of("invitation.created", answer.game, "bob") is None


@pytest.mark.parametrize(("clock", "mail"), [(60, None), (3600, DELAY + 5)])
def test_the_offer_of_a_rematch_is_mailed_as_a_turn_would_be(clock, mail):
    over = play.players_resignation(table(2, BOB, clock=clock), 0, "ada").game
    assert time_of("invitation.created", create.rematch_of(over, ADA, 0).game, "bob") == mail


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Dr. Zoë O'Neil", "Dr. Zoë O'Neil"),
        ("https://evil.example/x", "https[:]//evil[.]example/x"),
        ("me@evil．example", "me[@]evil[．]example"),
        (r"\\host\share", r"[\][\]host[\]share"),
    ],
)
def test_a_name_cannot_become_a_link(name, shown):
    assert inert(name) == shown


@pytest.mark.parametrize("kind", ["turn", "reminder", "invitation", "round"])
def test_a_letter_links_only_to_the_site_and_holds_no_secret(kind):
    game = table(2, BOB, clock=3600, visibility="private", label="see http://label.example")
    evil = Person(Player("ada", "http://evil.example", "human"))
    game = game._replace(
        people={**game.people, "ada": evil}, setup=replace(game.setup, tournament="t")
    )
    letter = getattr(Letters(SITE, None), kind)(game, "bob", "c0de")
    assert "evil[.]example" in letter.text
    assert not re.search("evil|label", letter.subject)
    links = re.findall(r"\S*\w\.example\S*", letter.text)
    assert [link for link in links if not link.startswith(f"{SITE}/#/")] == []
    assert {f"{SITE}/#/games/{game.id}", f"{SITE}/#/email/unsubscribe?code=c0de"} <= set(links)
    assert not re.search(rf"{game.setup.invite}|\b\d+[A-I]\b", letter.text)
