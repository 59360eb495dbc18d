"""House bots after a countdown, and players who have gone when a game would start."""

from app.games.commands import seating
from app.games.commands.deadlines import IdleLimits, due_at, on_due
from app.games.commands.seating import FILL_AFTER, ask_to_fill, without_the_absent
from tests.app.games.tables import ADA, BOB, EVE, caller, refused, seated, table, told

LIMITS = IdleLimits(10**9, 10**9, 0, 0)
BOTS = ["house:steady"]


def matchmade(*joiners):
    return table(5, *joiners, clock=60, matchmade=True)


def test_the_bots_come_after_a_countdown_though_one_player_never_asks():
    game = ask_to_fill(matchmade(BOB, EVE), 1000, "ada").game
    game = ask_to_fill(game, 9000, "bob").game
    assert due_at(game, LIMITS) == game.fill_at == 1000 + FILL_AFTER
    assert on_due(game, game.fill_at - 1, LIMITS, ()) is None
    game = on_due(game, game.fill_at, LIMITS, ()).game
    assert (game.status, game.fill_at, seated(game)[2:]) == ("playing", None, ["eve", *BOTS * 2])


def test_the_countdown_stops_when_all_who_asked_have_left():
    game = ask_to_fill(matchmade(BOB, EVE), 0, "bob").game
    assert seating.leave(game, 0, "eve").game.fill_at == FILL_AFTER
    assert seating.leave(game, 0, "bob").game.fill_at is None


def test_no_one_who_asked_for_people_is_made_to_play_bots():
    game = ask_to_fill(seating.join(matchmade(), 0, BOB, None, "humans").game, 0, "ada").game
    assert refused(seating.join, game, 0, EVE, None, "humans") == "wrong_kind"
    assert seated(on_due(game, FILL_AFTER, LIMITS, ()).game) == ["ada", *BOTS * 4]


def test_a_public_table_frees_the_seats_of_those_who_have_gone():
    change = without_the_absent(table(4, BOB, EVE, clock=60), 0, {"ada", "bob"})
    assert (seated(change.game), change.game.host, change.by) == (["eve"], "eve", "clock")
    assert without_the_absent(table(2, clock=60), 0, {"ada"}).game.status == "aborted"


def test_a_private_table_holds_them_until_their_players_are_back():
    game = table(3, BOB, clock=60, visibility="private")
    change = without_the_absent(game, 0, {"ada"})
    game = seating.join(change.game, 0, caller("dan"), game.setup.invite).game
    assert (told(change), game.status, game.host) == (["player_invited"], "waiting", "ada")
    assert seating.join(game, 0, ADA).game.status == "playing"
