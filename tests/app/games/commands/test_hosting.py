"""Invitations, and tables that an organiser opens for others."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.games.commands.deadlines import unseat_the_departed
from app.games.commands.hosting import add_bot, cancel, invite_player, remove, start_early
from app.games.commands.seating import join, leave, leave_absent
from app.games.store.format import Snapshot, change_row
from boardroom.wire.problems import Refusal
from tests.app.games.tables import (
    ADA,
    BOB,
    EVE,
    caller,
    invitee,
    refused,
    seated,
    table,
    told,
    without,
)


def test_seats_go_to_the_creator_then_bots_then_those_invited_then_joiners():
    game = table(4, EVE, bots=("random",), invited=("bob",))
    assert refused(join, game, 0, caller("dan")) == "game_full"
    assert seated(join(game, 0, BOB).game) == ["ada", "house:random", "bob", "eve"]


@pytest.mark.parametrize("accepted_first", [False, True])
def test_a_declined_seat_stays_closed_until_the_host_refills_it(accepted_first):
    game = table(3, *[BOB] * accepted_first, invited=("bob", "eve"))
    change = leave(game, 0, "bob")
    game = join(change.game, 0, EVE).game
    assert (told(change), game.status) == (["invitation_declined"], "waiting")
    assert leave(game, 0, "bob") is None
    dan = caller("dan")
    assert refused(join, game, 0, dan) == "game_full"

    for refilled, second in (
        (join(invite_player(game, 0, "ada", invitee("dan")).game, 0, dan), "dan"),
        (add_bot(game, 0, "ada", "steady"), "house:steady"),
        (join(game, 0, BOB), "bob"),
    ):
        assert (refilled.game.status, seated(refilled.game)) == ("playing", ["ada", second, "eve"])
    assert seated(join(remove(game, 0, "ada", "bob").game, 0, dan).game) == ["ada", "eve", "dan"]
    assert seated(start_early(game, 0, "ada").game) == ["ada", "eve"]


def test_a_withdrawn_invitation_hides_a_private_game_until_it_is_made_again():
    game = table(2, invited=("bob",), visibility="private")
    assert game.visible_to("bob")
    assert leave(game, 0, "bob").game.visible_to("bob")
    game = remove(game, 0, "ada", "bob").game
    assert refused(join, game, 0, BOB) == "game_not_found"
    assert refused(join, game, 0, BOB, game.setup.invite) == "removed_from_game"
    assert join(invite_player(game, 0, "ada", invitee("bob")).game, 0, BOB).game.status == "playing"


def test_whom_a_host_can_invite():
    game = table(3, invited=("bob",), rated=True, clock=60)
    assert invite_player(game, 0, "ada", invitee("bob")) is None
    assert refused(invite_player, game, 0, "ada", invitee("guest", False)) == "account_required"
    assert refused(invite_player, game, 0, "bob", invitee("eve")) == "not_a_player"
    assert refused(invite_player, join(game, 0, EVE).game, 0, "ada", invitee("dan")) == "game_full"


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"invited": ("bob", "eve", "dan")}, "invited"),
        ({"invited": ("bob", "bob")}, "invited"),
        ({"invited": ("ada",)}, "player"),
        ({"bots": ("steady",) * 3, "host_plays": False}, "bots"),
        ({"bank_seconds": 60}, "bank_seconds"),
    ],
)
def test_a_table_that_cannot_be_is_refused_by_its_field(settings, field):
    with pytest.raises(Refusal) as raised:
        table(3, **settings)
    assert raised.value.problem.field == field


def test_an_organiser_hosts_without_a_seat_however_many_come_and_go():
    game = leave(table(2, BOB, host_plays=False), 0, "bob").game
    assert (game.status, game.host, game.seats) == ("waiting", "ada", ())
    assert refused(leave, game, 0, "ada") == "not_a_player"
    assert refused(cancel, join(game, 0, BOB).game, 0, "bob") == "not_the_host"
    started = join(join(game, 0, BOB).game, 0, EVE).game
    assert (started.status, seated(started), started.host) == ("playing", ["bob", "eve"], "ada")


def test_an_organiser_cannot_start_a_game_of_house_bots_alone():
    game = table(3, bots=("steady", "steady"), host_plays=False)
    assert refused(start_early, game, 0, "ada") == "not_enough_players"
    assert refused(add_bot, game, 0, "ada", "steady") == "game_full"


def test_an_organiser_who_is_gone_takes_a_waiting_table_along_but_not_a_game():
    assert unseat_the_departed(without(table(2, host_plays=False), ADA), 0).game.status == "aborted"
    assert unseat_the_departed(without(table(2, BOB, EVE, host_plays=False), ADA), 0) is None


def test_an_invitation_to_someone_who_is_gone_is_declined_once():
    change = unseat_the_departed(without(table(2, invited=("bob",)), BOB), 0)
    assert (told(change), unseat_the_departed(change.game, 0)) == (["invitation_declined"], None)


NAMES = st.sampled_from(["ada", "bob", "eve", "dan", "fay"])
ACTS = {
    "join": lambda game, name: join(game, 0, caller(name)),
    "leave": lambda game, name: leave(game, 0, name),
    "go away": lambda game, name: leave_absent(game, 0, name),
    "invite": lambda game, name: invite_player(game, 0, game.host, invitee(name)),
    "remove": lambda game, name: remove(game, 0, game.host, name),
    "add a bot": lambda game, _: add_bot(game, 0, game.host, "steady"),
}


@given(
    st.integers(2, 5),
    st.booleans(),
    st.lists(st.tuples(st.sampled_from(list(ACTS)), NAMES), min_size=10),
)
def test_no_order_of_requests_overfills_a_table_or_seats_anyone_twice(seats, host_plays, acts):
    game = table(seats, invited=("bob",), host_plays=host_plays)
    for act, name in acts:
        with suppress(Refusal):
            if change := ACTS[act](game, name):
                stored = Snapshot(game.id, change_row(change)).game(game.setup, change.game.people)
                assert stored.seats == change.game.seats
                game = change.game
        people = [seat.player for seat in game.seats if not seat.house_bot]
        assert len(game.seats) <= seats
        assert len(set(people)) == len(people)
        assert (game.status == "playing") == (len(seated(game)) == seats)
        assert game.status != "waiting" or game.is_member(game.host)
