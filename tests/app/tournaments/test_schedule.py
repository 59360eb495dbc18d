"""What a tournament does by itself. Times are in milliseconds."""

from app.games.commands.outages import Outage
from app.players.profiles import Person
from app.tournaments.schedule import (
    OPEN_EXPIRES_AFTER,
    ORGANISER_IS_AWAITED_FOR,
    TAKE_OVER_AFTER,
    due_at,
    on_due,
    settled,
)
from tests.app.tournaments.values import in_a_break, new

HOUR = 3_600_000


def without_its_organiser(tournament):
    return tournament._replace(organiser=Person(tournament.organiser.player, gone=True))


def test_it_starts_on_time_and_not_before():
    waiting = new()._replace(starts_at=HOUR, entrant_count=2)
    assert on_due(waiting, HOUR - 1, ()) == waiting
    called = on_due(waiting, HOUR, ())
    assert (called.status, called.called, called.round) == ("playing", 1, 0)
    assert HOUR + TAKE_OVER_AFTER <= due_at(called, ()) < HOUR + 2 * TAKE_OVER_AFTER
    assert on_due(called, 2 * HOUR, ()) == called


def test_too_few_entrants_at_the_start_cancel_it():
    lonely = new()._replace(starts_at=HOUR, entrant_count=1)
    assert on_due(lonely, HOUR, ()).cancel_reason == "too_few_entrants"


def test_an_open_one_is_cancelled_after_thirty_idle_days_or_when_its_organiser_goes():
    assert on_due(new(), OPEN_EXPIRES_AFTER - 1, ()).status == "open"
    assert on_due(new(), OPEN_EXPIRES_AFTER, ()).cancel_reason == "expired"
    planned = new()._replace(starts_at=2 * OPEN_EXPIRES_AFTER)
    assert on_due(planned, OPEN_EXPIRES_AFTER, ()) == planned
    assert on_due(without_its_organiser(planned), 0, ()).cancel_reason == "organiser_gone"


def test_a_round_ends_with_its_last_game_and_the_next_follows_the_break():
    playing = in_a_break(None, break_seconds=60)._replace(games_left=1)
    assert (settled(playing, 5), due_at(playing, ())) == (playing, None)
    resting = settled(playing._replace(games_left=0), 5)
    assert on_due(resting, 60_004, ()) == resting
    assert on_due(resting, 60_005, ()).called == 2


def test_it_finishes_after_its_last_round_or_its_final():
    assert settled(in_a_break(None, rounds=1), 0).status == "finished"
    before_the_final = settled(in_a_break(None, rounds=1, final=True), 0)
    assert before_the_final.status == "playing"
    assert settled(before_the_final._replace(called=2, round=2), 0).status == "finished"


def test_with_one_entrant_left_it_finishes_but_only_once_the_games_have():
    deserted = in_a_break(None)._replace(entrant_count=1)
    assert settled(deserted._replace(games_left=1), 0).status == "playing"
    assert on_due(deserted, 0, ()).status == "finished"


def test_it_goes_on_by_itself_once_a_round_has_been_left_for_a_week():
    assert on_due(in_a_break(0), ORGANISER_IS_AWAITED_FOR - 1, ()).called == 1
    alone = on_due(in_a_break(0), ORGANISER_IS_AWAITED_FOR, ())
    assert (alone.called, alone.break_seconds) == (2, 60)


def test_it_goes_on_by_itself_without_its_organiser():
    assert on_due(without_its_organiser(in_a_break(0)), 0, ()).called == 2
    in_play = on_due(without_its_organiser(in_a_break(None)._replace(games_left=1)), 0, ())
    assert (in_play.called, in_play.break_seconds) == (1, 60)


def test_an_outage_is_given_back_to_a_break_and_to_the_organiser():
    outages = [Outage(10_000, 10_000 + HOUR)]
    assert due_at(in_a_break(0, break_seconds=300), outages) == 300_000 + HOUR
    assert due_at(in_a_break(0), outages) == ORGANISER_IS_AWAITED_FOR + HOUR
    assert due_at(new(), outages) == OPEN_EXPIRES_AFTER + HOUR


def test_a_start_that_fell_in_an_outage_leaves_time_to_come_back():
    planned = new()._replace(starts_at=2 * HOUR)
    assert due_at(planned, [Outage(0, HOUR)]) == 2 * HOUR
    assert due_at(planned, [Outage(2 * HOUR - 1000, 2 * HOUR + 4000)]) == 2 * HOUR + 9000
    long = [Outage(HOUR, 3 * HOUR)]
    assert (due_at(planned, long), on_due(planned, 3 * HOUR, long)) == (3 * HOUR + 60_000, planned)
