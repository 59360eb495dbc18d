"""How a tournament's game differs from any other."""

import engine
from app.games.commands import create, play
from app.games.commands.deadlines import IdleLimits, on_due
from app.players.profiles import Person
from tests.app.games.tables import ADA, BOB, EVE, after_a_move, told, without

IDLE = IdleLimits(10**9, 10**9, 1500, 1500)


def rated_game(organiser="olga"):
    rules = create.TournamentRules("cup", organiser, None, engine.RULESETS["classic"], 10, 0, True)
    return create.tournament_game("id", rules, [Person(p.player) for p in (ADA, BOB, EVE)], 0).game


def after_all_have_moved(game):
    while any(seat.unmoved for seat in game.seats):
        game = after_a_move(game, 0)
    return game


def test_each_table_has_its_own_deck():
    assert rated_game().setup.deck != rated_game().setup.deck


def test_only_the_seat_whose_clock_ran_out_before_its_first_move_is_resigned():
    game = rated_game()
    first = game.to_act
    while game.to_act == first:
        game = after_a_move(game, 0)
    change, absent = on_due(game, 10_000, IDLE, ()), game.to_act
    assert told(change) == ["clock_expired", "seat_resigned"]
    assert (change.game.status, change.game.resigned) == ("playing", (absent,))
    assert (change.game.timed_out(absent), change.game.is_rated) == (True, False)


def test_a_seat_that_has_moved_is_only_moved_for():
    change = on_due(after_all_have_moved(rated_game()), 10_000, IDLE, ())
    assert (change.game.resigned, change.game.is_rated) == ((), True)


def test_no_entrant_can_void_a_game_by_going_before_their_first_move():
    game = rated_game()
    for change in (
        play.players_resignation(game, 0, "bob"),
        on_due(without(game, BOB), 0, IDLE, ()),
    ):
        assert (change.game.status, change.game.resigned) == ("playing", (1,))
        assert not change.game.is_rated
    assert play.players_resignation(after_all_have_moved(game), 0, "bob").game.is_rated


def test_a_removal_resigns_the_seat_and_moves_no_rating():
    after = play.remove(after_all_have_moved(rated_game()), 0, "bob").game
    assert (after.resigned, after.is_rated, play.remove(after, 0, "bob")) == ((1,), False, None)


def test_an_organiser_cannot_remove_their_way_out_of_a_rated_game():
    assert play.remove(after_all_have_moved(rated_game(organiser="ada")), 0, "bob") is None


def test_a_rematch_is_an_ordinary_game():
    rematch = create.rematch_of(rated_game(), BOB, 0).game
    assert (rematch.setup.tournament, rematch.label, rematch.host) == (None, None, "bob")
