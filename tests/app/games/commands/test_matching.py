"""Who may sit with whom at a matchmade table."""

import pytest

from app.games.commands import create, matching
from app.games.commands.seating import ask_to_fill, join, leave, leave_absent
from boardroom.wire.game_requests import MatchRequest
from tests.app.games.tables import ADA, BOB, EVE, caller, refused, seated, table, told

HAL = caller("hal", kind="bot")


def match(player, seats=3, **wanted):
    return create.new_match(MatchRequest(seats, **wanted), 60, player, 0).game


@pytest.mark.parametrize(
    ("first", "wants", "second", "also_wants", "seats", "suits"),
    [
        (ADA, "any", HAL, "any", 3, True),
        (ADA, "humans", HAL, "any", 3, False),
        (HAL, "any", ADA, "humans", 3, False),
        (ADA, "any", BOB, "humans", 3, True),
        (HAL, "bots", ADA, "any", 3, False),
        (ADA, "bots", HAL, "humans", 2, True),
        (ADA, "bots", HAL, "humans", 3, False),  # No one could take the third seat.
    ],
)
def test_each_must_want_the_other(first, wants, second, also_wants, seats, suits):
    game = match(first, seats, opponents=wants)
    assert refused(join, game, 0, second, None, also_wants) == (None if suits else "wrong_kind")


def test_a_wish_holds_for_as_long_as_its_player_stays():
    game = join(match(ADA), 0, BOB, None, "humans").game
    assert (matching.open_to(game), refused(join, game, 0, HAL)) == ("humans", "wrong_kind")
    assert refused(join, leave(game, 0, "bob").game, 0, HAL) is None


def test_a_player_tries_their_own_table_first_and_then_the_nearest_in_rating():
    tables = [match(player, rated=True) for player in (ADA, BOB, EVE)]
    ratings = {"ada": 1000, "bob": 1900, "eve": 1400, "dan": 1800}
    assert [game.host for game in matching.best_first(tables, "dan", ratings)] == [
        "bob",
        "eve",
        "ada",
    ]
    assert matching.best_first(tables, "eve", {})[0].host == "eve"


def test_only_rated_seats_are_shuffled():
    assert "seats_shuffled" in told(join(match(ADA, 2, rated=True), 0, BOB))
    assert "seats_shuffled" not in told(join(match(ADA, 2), 0, BOB))


def test_house_bots_come_once_everyone_there_has_asked():
    game = join(ask_to_fill(join(match(ADA, 4), 0, BOB).game, 0, "ada").game, 0, EVE).game
    assert ask_to_fill(game, 0, "ada") is None
    game = ask_to_fill(game, 0, "bob").game
    assert game.status == "waiting"
    filled = ask_to_fill(game, 0, "eve").game
    assert (filled.status, seated(filled)) == ("playing", ["ada", "bob", "eve", "house:steady"])
    assert ask_to_fill(filled, 0, "eve") is None
    assert seated(leave_absent(game, 0, "eve").game) == ["ada", "bob", *["house:steady"] * 2]


def test_who_cannot_ask_for_house_bots():
    assert refused(ask_to_fill, match(ADA), 0, "bob") == "not_a_player"
    assert refused(ask_to_fill, match(ADA, rated=True), 0, "ada") == "rated_game"
    assert refused(ask_to_fill, table(3), 0, "ada") == "not_matchmade"


def test_a_seat_is_not_freed_once_its_game_has_started():
    assert leave_absent(join(match(ADA, 2), 0, BOB).game, 0, "ada") is None


def test_the_wait_doubles_from_the_second_no_show_up_to_a_day():
    minutes = [matching.wait_after(count) / 60_000 for count in (0, 1, 2, 3, 4, 99)]
    assert minutes == [0, 0, 5, 10, 20, 24 * 60]
