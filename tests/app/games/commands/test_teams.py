"""Arranging the seats, and teams on every way in which a table can start."""

from collections import Counter
from dataclasses import replace

import pytest

from app.games.commands import create, hosting, play, seating
from app.games.commands.deadlines import unseat_the_departed
from app.games.commands.hosting import arrange, start_early
from app.games.output.update import Update
from boardroom.wire.problems import Refusal
from tests.app.games.tables import ADA, BOB, EVE, caller, invitee, refused, table, told, without

DAN, FAY, GUS = map(caller, ("dan", "fay", "gus"))


def with_teams(seats, *joiners, teams="two", **settings):
    return table(seats, *joiners, options={"teams": teams}, **settings)


def places(game):
    """Who has which seat or has it held, as a viewer is told."""
    shown = Update(game).shown_to(None)
    return {seat.seat: seat.player.id for seat in (*shown.seats, *shown.held_seats)}


def partners(game):
    seats = Update(game).shown_to(None).seats
    teams = {seat.team for seat in seats}
    return {" ".join(sorted(s.player.id for s in seats if s.team == team)) for team in teams}


def joined(game, *joiners):
    for joiner in joiners:
        game = seating.join(game, 0, joiner, game.setup.invite).game
    return game


@pytest.mark.parametrize(("teams", "seats"), [("two", 2), ("two", 5), ("three", 4)])
def test_a_table_of_the_wrong_size_is_refused(teams, seats):
    with pytest.raises(Refusal, match=f"{teams} teams need .*6 players, not {seats}") as refusal:
        with_teams(seats, teams=teams)
    assert refusal.value.problem.field == "seats"


@pytest.mark.parametrize(
    "options", [{"teams": "two"}, {"bonuses": "three"}, {"bank_holds": "with_two_players"}]
)
def test_a_game_with_options_cannot_be_rated(options):
    with pytest.raises(Refusal, match="the ruleset's own in a rated game"):
        table(4, options=options, rated=True, clock=60)


def test_the_host_picks_a_partner_and_newcomers_take_the_gaps():
    change = arrange(with_teams(4, BOB), 0, "ada", ["ada", None, "bob", None])
    assert change.events[0].players == ("ada", None, "bob")
    assert arrange(change.game, 0, "ada", ["ada", None, "bob"]) is None
    game = hosting.add_bot(change.game, 0, "ada", "steady").game
    assert partners(joined(game, EVE)) == {"ada bob", "eve house:steady"}


def test_a_table_whose_only_free_seat_is_a_gap_can_be_joined_or_invited_to():
    game = arrange(with_teams(4, BOB, EVE), 0, "ada", [None, "eve", "bob", "ada"]).game
    assert unseat_the_departed(game, 0) is None
    assert (places(joined(game, DAN))[0], joined(game, DAN).status) == ("dan", "playing")
    held = hosting.invite_player(game, 0, "ada", invitee("dan")).game
    assert (places(held)[0], refused(seating.join, held, 0, FAY)) == ("dan", "game_full")


def test_without_teams_held_seats_and_like_bots_can_be_put_in_any_order():
    game = table(5, bots=["steady", "steady"], invited=["bob"])
    order = ["house:steady", "bob", "ada", "house:steady"]
    game = arrange(game, 0, "ada", order).game
    assert places(game) == dict(enumerate(order))
    assert (game.seat_of("bob"), partners(game)) == (None, {"ada house:steady house:steady"})


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        (["ada"], "who is at the table now, which is ada, bob"),
        (["ada", "bob", "bob"], "who is at the table now"),
        (["ada", "bob", ""], "who is at the table now"),
        (["ada", "eve"], "who is at the table now"),
        (["ada", "bob", None, None], "at most this game's 3 seats"),
        (["ada", None, "bob"], "only in a game with teams"),
    ],
)
def test_an_order_that_does_not_fit_the_table_is_refused(players, cause):
    with pytest.raises(Refusal, match=cause):
        arrange(table(3, BOB), 0, "ada", players)


def test_only_the_host_of_a_waiting_unrated_table_arranges_it():
    order = ["bob", "ada"]
    assert refused(arrange, table(3, BOB), 0, "bob", order) == "not_the_host"
    assert refused(arrange, table(2, BOB), 0, "ada", order) == "game_not_waiting"
    assert refused(arrange, table(3, BOB, rated=True, clock=60), 0, "ada", order) == "rated_game"


@pytest.mark.parametrize(
    "go",
    [
        lambda game: seating.leave(game, 0, "bob"),
        lambda game: hosting.remove(game, 0, "ada", "bob"),
        lambda game: seating.without_the_absent(game, 0, {"bob"}),
        lambda game: unseat_the_departed(without(game, BOB), 0),
    ],
)
def test_no_one_changes_team_when_another_goes(go):
    game = go(with_teams(4, BOB, EVE, clock=60)).game
    assert places(game) == {0: "ada", 2: "eve"}
    assert partners(joined(game, DAN, FAY)) == {"ada eve", "dan fay"}


def test_an_early_start_needs_whole_teams_of_one_size():
    assert hosting.min_seats(with_teams(6)) == 4
    assert hosting.min_seats(with_teams(6, teams="three")) == 6
    assert hosting.min_seats(seating.join(with_teams(6), 0, BOB, min_seats=5).game) == 6
    assert refused(start_early, with_teams(6, BOB, EVE), 0, "ada") == "not_enough_players"
    with pytest.raises(Refusal, match="the teams have 3 and 2 players"):
        start_early(with_teams(6, BOB, EVE, DAN, FAY), 0, "ada")
    with pytest.raises(Refusal, match="the teams have 3 and 1 players"):
        start_early(seating.leave(with_teams(6, BOB, EVE, DAN, FAY), 0, "bob").game, 0, "ada")
    assert "seats_arranged" not in told(start_early(with_teams(6, BOB, EVE, DAN), 0, "ada"))


def test_an_early_start_closes_the_gaps_and_keeps_the_teams():
    game = with_teams(6, BOB, EVE, DAN, invited=["fay"])
    change = start_early(
        arrange(game, 0, "ada", ["ada", "fay", "bob", "eve", None, "dan"]).game, 0, "ada"
    )
    assert told(change)[:3] == ["player_left", "seats_arranged", "game_started"]
    assert (change.game.seat_count, partners(change.game)) == (4, {"ada bob", "dan eve"})


@pytest.mark.parametrize(
    ("teams", "seats", "orders"), [("two", 4, 8), ("two", 6, 72), ("three", 6, 48)]
)
def test_a_shuffle_keeps_partners_and_gives_each_such_order_the_same_chance(teams, seats, orders):
    *first, last = [BOB, EVE, DAN, FAY, GUS][: seats - 1]
    game = with_teams(seats, *first, teams=teams)
    chosen, dealt = partners(joined(game, last)), Counter()
    for lot in range(2 * orders):
        started = joined(game._replace(setup=replace(game.setup, seat_lot=lot)), last)
        assert partners(started) == chosen
        dealt[started.seats] += 1
    assert (len(dealt), set(dealt.values()), create._SEAT_LOTS % orders) == (orders, {2}, 0)


def finished():
    game = with_teams(4, BOB, EVE, DAN)
    game = play.players_resignation(game, 0, "bob").game
    assert game.status == "playing"
    return play.players_resignation(game, 0, "dan").game


def test_a_rematch_has_the_same_teams():
    game = joined(create.rematch_of(finished(), EVE, 0).game, DAN, ADA, BOB)
    assert (game.status, partners(game)) == ("playing", {"ada eve", "bob dan"})


def test_a_newcomer_to_a_rematch_takes_the_place_of_whoever_is_missing():
    one_gone = create.rematch_of(without(finished(), BOB), EVE, 0).game
    one_declines = seating.leave(create.rematch_of(finished(), EVE, 0).game, 0, "bob").game
    called_off = create.rematch_of(hosting.cancel(one_gone, 0, "eve").game, EVE, 0).game
    for game in (one_gone, one_declines, called_off):
        assert partners(joined(game, FAY, DAN, ADA)) == {"ada eve", "dan fay"}
