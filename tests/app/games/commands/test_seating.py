"""Who sits where."""

from collections import Counter
from dataclasses import replace

import pytest

from app.games.commands import create, play
from app.games.commands.hosting import (
    MAX_REMOVALS,
    add_bot,
    cancel,
    invite_player,
    remove,
    start_early,
)
from app.games.commands.play import players_resignation as resign
from app.games.commands.seating import join, leave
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


def test_seats_go_to_the_creator_then_bots_then_joiners():
    game = table(4, BOB, bots=("random",))
    assert (game.status, game.state, game.seat_of("bob")) == ("waiting", None, 2)
    full = join(game, 0, EVE).game
    assert (full.status, seated(full)) == ("playing", ["ada", "house:random", "bob", "eve"])
    assert refused(join, full, 0, caller("late")) == "game_full"


def test_joining_twice_changes_nothing():
    assert join(table(3, BOB), 0, BOB) is None
    assert join(table(2, BOB), 0, BOB) is None


def test_the_host_starts_early_with_two_or_more():
    assert refused(start_early, table(6), 0, "ada") == "not_enough_players"
    started = start_early(table(6, BOB), 0, "ada").game
    assert (started.seat_count, started.state.players) == (2, 2)


def test_an_early_start_needs_the_seat_that_was_chosen_to_lead():
    game = table(4, BOB, ruleset="too-big-to-fail", first_seat=2)
    assert refused(start_early, game, 0, "ada") == "not_enough_players"
    assert start_early(join(game, 0, EVE).game, 0, "ada").game.to_act == 2


@pytest.mark.parametrize(
    ("power", "more"), [(start_early, ()), (cancel, ()), (add_bot, ("steady",)), (remove, ("bob",))]
)
def test_only_the_host_of_a_waiting_table_has_powers(power, more):
    assert refused(power, table(4, BOB), 0, "ada", *more) is None
    assert refused(power, table(4, BOB), 0, "bob", *more) == "not_the_host"
    assert refused(power, table(4, BOB), 0, "eve", *more) == "not_a_player"
    assert refused(power, table(4, BOB, visibility="private"), 0, "eve", *more) == "game_not_found"
    assert refused(power, table(4, BOB, matchmade=True), 0, "ada", *more) == "not_the_host"
    assert refused(power, table(2, BOB), 0, "ada", *more) == "game_not_waiting"


def test_a_removed_player_cannot_come_back_and_later_seats_move_up():
    game = remove(table(4, BOB, EVE), 0, "ada", "bob").game
    assert (seated(game), game.seat_of("eve")) == (["ada", "eve"], 1)
    assert refused(remove, game, 0, "ada", "bob") == "player_not_found"
    assert refused(join, game, 0, BOB) == "removed_from_game"


def test_of_two_bots_with_one_name_the_later_is_removed():
    game = add_bot(table(5, BOB, bots=("steady",)), 0, "ada", "steady").game
    assert seated(remove(game, 0, "ada", "house:steady").game) == ["ada", "house:steady", "bob"]


def test_the_next_player_takes_over_and_an_empty_table_is_aborted():
    handed_on = leave(table(4, BOB, bots=("random",)), 0, "ada")
    assert (told(handed_on), handed_on.game.host) == (["player_left", "host_changed"], "bob")
    emptied = leave(handed_on.game, 0, "bob")
    assert (emptied.game.status, emptied.events[-1].reason) == ("aborted", "empty")
    assert refused(join, emptied.game, 0, EVE) == "game_not_playing"


def test_a_game_in_play_is_resigned_and_cannot_be_left():
    game = table(3, BOB, EVE)
    assert refused(leave, game, 0, "bob") == "game_not_waiting"
    game = resign(game, 0, "bob").game
    assert (game.status, game.resigned) == ("playing", (1,))
    assert resign(game, 0, "bob") is None


def test_the_last_seat_that_has_not_resigned_wins():
    game = resign(resign(table(3, BOB, EVE), 0, "ada").game, 0, "bob").game
    result = game.state.result
    assert (game.status, result.reason, result.standings[0].seat) == ("finished", "resignation", 2)
    assert [standing.rank > 1 for standing in result.standings] == [False, True, True]
    assert refused(resign, game, 0, "eve") == "game_not_playing"


def test_a_game_with_only_house_bots_left_is_aborted():
    change = resign(table(3, bots=("steady", "steady")), 0, "ada")
    assert (change.game.status, change.events[-1].reason) == ("aborted", "only_bots_left")


def test_a_private_table_needs_its_invite_however_it_was_pasted():
    game = table(2, visibility="private")
    assert refused(join, game, 0, BOB) == refused(join, game, 0, BOB, "wrong") == "game_not_found"
    assert join(game, 0, BOB, f" {game.setup.invite}\n").game.status == "playing"


def test_a_rated_table_takes_neither_guests_nor_house_bots():
    game = table(3, rated=True, clock=60)
    assert refused(join, game, 0, caller("guest", has_account=False)) == "account_required"
    assert refused(add_bot, game, 0, "ada", "steady") == "rated_game"


def rematch(*players, **settings):
    """Ada's offer, after a game with these others."""
    old = table(1 + len(players) + len(settings.get("bots", ())), *players, **settings)
    return create.rematch_of(play.abort(old, 0, "operator", "operator").game, ADA, 0).game


def test_a_rematch_holds_each_seat_in_its_old_place():
    game = rematch(BOB, bots=("random",))
    assert (seated(game), seated(game, held=True)) == (["ada", "house:random"], ["bob"])
    assert refused(join, game, 0, EVE) == "game_full"
    started = join(game, 0, BOB).game
    assert (started.status, seated(started)) == ("playing", ["ada", "house:random", "bob"])


def test_a_held_seat_that_is_declined_is_free_for_anyone():
    assert seated(join(leave(rematch(BOB), 0, "bob").game, 0, EVE).game) == ["ada", "eve"]


def test_a_seat_held_for_someone_who_is_gone_is_free():
    assert seated(join(without(rematch(BOB), BOB), 0, EVE).game) == ["ada", "eve"]


def test_an_early_start_lets_go_of_the_held_seats():
    game = rematch(BOB, EVE)
    assert refused(start_early, game, 0, "ada") == "not_enough_players"
    started = start_early(join(game, 0, EVE).game, 0, "ada").game
    assert (started.status, seated(started), started.seat_count) == ("playing", ["ada", "eve"], 2)


def test_a_house_bot_takes_a_seat_held_for_someone_who_is_gone():
    started = add_bot(without(rematch(BOB), BOB), 0, "ada", "steady").game
    assert (started.status, seated(started)) == ("playing", ["ada", "house:steady"])


def test_a_rematch_keeps_the_settings_and_deals_the_seats_again():
    game = rematch(BOB, clock=5, bank_seconds=60, shuffle_seats=True, label="Friday")
    assert (game.setup.bank_seconds, game.label) == (60, "Friday")
    assert "seats_shuffled" in told(join(game, 0, BOB))


def test_a_rematch_of_a_game_that_someone_never_joined_is_an_invitation_to_them():
    old = leave(table(4, EVE, invited=("bob", "dan")), 0, "dan").game
    game = create.rematch_of(cancel(old, 0, "ada").game, ADA, 0).game
    assert [(s.player, s.invited) for s in game.seats] == [
        ("ada", False),
        ("bob", True),
        ("eve", False),
    ]


def test_whoever_can_read_a_private_game_can_read_its_rematches_but_not_join_them():
    first = table(3, BOB, EVE, visibility="private")
    second = leave(create.rematch_of(first, ADA, 0).game, 0, "bob").game
    third = create.rematch_of(second, ADA, 0).game
    for game in (second, third):
        assert game.visible_to("bob")
        assert game.visible_to(None, first.setup.invite)
        assert not game.visible_to("dan")
    assert refused(join, second, 0, caller("dan"), first.setup.invite) == "not_a_player"
    assert not first.visible_to("dan", second.setup.invite)


def test_every_removal_is_remembered_and_there_is_a_limit():
    game = table(3)
    for number in range(MAX_REMOVALS):
        game = remove(join(game, 0, caller(f"p{number}")).game, 0, "ada", f"p{number}").game
    assert refused(join, game, 0, caller("p0")) == "removed_from_game"
    assert refused(remove, join(game, 0, BOB).game, 0, "ada", "bob") == "too_many_removals"


def test_shuffled_seats_take_every_order_equally_often():
    game, orders = table(3, BOB, shuffle_seats=True), Counter()
    for lot in range(720):
        change = join(game._replace(setup=replace(game.setup, seat_lot=lot)), 0, EVE)
        assert told(change)[:3] == ["player_joined", "seats_shuffled", "game_started"]
        assert list(change.events[1].players) == seated(change.game)
        orders[change.events[1].players] += 1
    assert list(orders.values()) == [120] * 6


def test_a_seat_keeps_the_reason_that_it_was_declined_for_until_it_is_offered_again():
    change = leave(table(3, invited=["bob"]), 0, "bob", reason="too_slow")
    assert (change.events[0].reason, change.game.seats[1].decline_reason) == ("too_slow",) * 2
    again = invite_player(change.game, 0, "ada", invitee("bob"))
    assert again.game.seats[1].decline_reason is None
    assert leave(table(3, BOB), 0, "bob", reason="busy").events[0].reason == "busy"


def test_a_table_cannot_start_early_with_fewer_players_than_one_of_them_asked_for():
    game = join(table(4), 0, BOB, min_seats=3).game
    assert refused(start_early, game, 0, "ada") == "not_enough_players"
    assert start_early(join(game, 0, EVE).game, 0, "ada").game.seat_count == 3
    assert refused(join, table(2), 0, BOB, min_seats=3) == "invalid_request"
