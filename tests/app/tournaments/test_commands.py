"""What an organiser and an entrant may ask for."""

from datetime import UTC, datetime

import pytest

from app.games.game import to_watch
from app.tournaments import commands
from app.tournaments.pairing import Seating
from boardroom.wire.problems import Refusal
from boardroom.wire.tournaments import NewAdjustment, TournamentUpdate
from engine import Malformed
from engine.internal import Reader
from tests.app.games.tables import BOB, caller, refused
from tests.app.tournaments.values import in_a_break, new


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"name": " \u200b"}, "name"),
        ({"name": "two\nlines"}, "name"),
        ({"description": "\x1b[2J"}, "description"),
        ({"description": "x" * 2001}, "description"),
        ({"rounds": 0}, "rounds"),
        ({"max_entrants": 1001}, "max_entrants"),
        ({"starts_at": "1970-01-02T19:00"}, "starts_at"),
        ({"starts_at": "1969-12-31T00:00:00Z"}, "starts_at"),
        ({"starts_at": "0001-01-01T00:00:00+14:00"}, "starts_at"),
        ({"starts_at": "1975-01-01T00:00:00Z"}, "starts_at"),
        ({"starts_at": 86400}, "starts_at"),
        ({"table": {"clock": None}}, "table.clock"),
        ({"table": {"deck": []}}, "table.deck"),
        ({"table": {"options": {"teams": "pairs"}}}, "table.options.teams"),
        ({"table": {"seats": 4, "options": {"teams": "two"}}}, "table.options.teams"),
        ({"table": {"rated": True, "options": {"holdings": "open"}}}, "table.options"),
        ({"table": {"rated": True}, "visibility": "private"}, "visibility"),
    ],
)
def test_bad_settings_are_refused_by_name(wrong, field):
    with pytest.raises((Malformed, Refusal), match=f"^{field}: "):
        new(**wrong)


def test_settings_as_people_type_them_are_as_good_as_clean_ones():
    typed = new(
        name=" Cup ",
        pairing=" Swiss",
        description="a\r\nb\r\n",
        starts_at=" 1970-01-01 02:00+01:00",
    )
    assert (typed.name, typed.setup.pairing, typed.description) == ("Cup", "swiss", "a\nb")
    assert typed.starts_at == 3_600_000


@pytest.mark.parametrize("points", [0, 0.001, 1001, True, "2"])
def test_an_adjustment_is_a_number_of_hundredths(points):
    with pytest.raises(Malformed, match=r"^points: "):
        Reader(NewAdjustment)({"player": "a", "points": points, "reason": "why"})


def test_only_the_text_can_change_after_the_start():
    later = TournamentUpdate(starts_at=datetime.fromtimestamp(60, UTC))
    assert commands.updated(new(description="Here"), later, 0).description == "Here"
    assert refused(commands.updated, in_a_break(0), later, 0) == "tournament_started"
    renamed = commands.updated(in_a_break(0), TournamentUpdate("Cup", starts_at=None), 0)
    assert renamed.name == "Cup"


def test_who_may_enter():
    def why_not(tournament, who=BOB, status=None, invite=None):
        return refused(commands.check_may_enter, tournament, who, status, invite)

    guest, private = caller("eve", has_account=False), new(visibility="private")
    assert why_not(new(), guest) is None
    assert why_not(new(table={"rated": True}), guest) == "account_required"
    assert why_not(new(open_to="bots")) == "wrong_kind"
    assert why_not(new(open_to="bots"), caller("hal", kind="bot")) is None
    assert why_not(new(), status="removed") == "removed_from_tournament"
    assert why_not(commands.cancel(new())) == "tournament_over"
    assert why_not(in_a_break(0)) is None
    assert why_not(last := in_a_break(0, rounds=1, final=True)) == "entries_closed"
    assert why_not(last, status="no_show") is None
    assert why_not(private) == "tournament_not_found"
    assert why_not(private, invite=to_watch(private.setup.invite)) == "not_an_entrant"
    assert why_not(private, invite=private.setup.invite) is None


def test_only_the_next_round_can_be_called_and_only_between_rounds():
    def why_not(tournament, number):
        return refused(commands.call_round, tournament, number, 0)

    assert why_not(new()._replace(entrant_count=1), 1) == "not_enough_players"
    assert why_not(in_a_break(0), 1) == "round_already_begun"
    assert why_not(in_a_break(None)._replace(games_left=1), 2) == "round_not_over"
    assert why_not(in_a_break(0), 3) == "invalid_request"
    assert why_not(in_a_break(0, rounds=1), 2) == "tournament_over"
    assert why_not(called := commands.call_round(in_a_break(0), 2, 0), 2) == "round_already_begun"
    assert why_not(called, 3) == "round_not_over"


@pytest.mark.parametrize(
    ("tables", "seats", "error"),
    [
        (["abc", "d"], 3, "tables: must seat everyone, but leave out e"),
        (["abc", "dea"], 3, r"tables\[1\]\[2\]: .a. is seated twice"),
        (["abc", "dex"], 3, r"tables\[1\]\[2\]: .x. is not to play"),
        (["abcde"], 3, r"tables\[0\]: must seat at least 2 and at most 3, not 5"),
        (["ab", "cd", "e"], 3, r"tables\[2\]: .* not 1"),
        (["ab", "c", "d", "e"], 2, r"tables\[2\]: .* not 1"),
        (["abc", "", "de"], 3, r"tables\[1\]: .* not 0"),
    ],
)
def test_tables_by_hand_must_seat_everyone_once(tables, seats, error):
    with pytest.raises(Refusal, match=error):
        commands.seating_by_hand(tables, set("abcde"), seats)


def test_the_odd_one_at_two_seats_is_given_the_bye_by_hand():
    assert commands.seating_by_hand(["ab", "e", "dc"], "abcde", 2) == Seating(["ab", "dc"], ["e"])
