import random
from dataclasses import replace

import pytest

import engine
from boardroom.analysis import analyse_game, analyse_move, position_at
from boardroom.bots.steady import steady
from engine import BrokenRecord, Malformed, Place, Record
from tests.boardroom.bots.games import to_move

RULES = engine.RULESETS["mergers"]


def record_of(moves, *, players=3, resigning=None):
    """Seats play the first move that is not `steady`'s, until they resign at the move given."""
    deck, played = engine.shuffled_deck(random.Random(5)), []
    state, _ = engine.new_game(RULES, players, deck)
    for number in range(moves):
        known = to_move(state)
        usual = steady(known)
        unusual = next((move for move in known.legal_moves if move != usual), usual)
        played.append(usual if number >= (resigning or {}).get(known.seat, moves) else unusual)
        state, _ = engine.apply(state, played[-1])
    return Record(RULES, players, deck, moves=played, resigned=tuple(resigning or ()))


OPENING = record_of(6)


def test_a_game_is_its_moves_in_order_and_only_the_seed_changes_them():
    random.seed(1)
    whole, before = list(analyse_game(OPENING, seed=3)), random.getstate()
    assert whole == [analyse_move(OPENING, number, seed=3) for number in range(6)]
    assert random.getstate() == before
    movers = [(state.move_number, state.to_act) for state in engine.positions(OPENING)]
    assert [(move.move_number, move.seat) for move in whole] == movers[:-1]
    assert analyse_move(OPENING, 0, seed=4) != whole[0]


def test_neither_the_tiles_that_came_nor_other_hands_count():
    record = record_of(15)
    state = position_at(record, 14)
    placed = {move.tile for move in record.moves if isinstance(move, Place)}
    hands = [engine.view(state, seat).hand for seat in range(3) if seat != state.to_act]
    unseen = {held.tile for hand in hands for held in hand} - placed
    unseen |= set(record.deck[state.drawn :])
    others = iter([tile for tile in record.deck if tile in unseen][::-1])
    luckier = replace(record, deck=[next(others) if t in unseen else t for t in record.deck])
    assert position_at(luckier, 14).hands != state.hands
    assert analyse_move(luckier, 14) == analyse_move(record, 14)


def test_a_seat_has_its_chances_until_it_resigns():
    record = record_of(30, resigning={1: 18})
    assert [position_at(record, number).resigned for number in (0, 8, 24, 30)] == [
        *[(), ()],
        *[(1,), (1,)],
    ]
    assert analyse_move(record, 8).chances[1] > 0.1
    assert analyse_move(record, 29).chances[1] == 0


def test_a_seat_that_always_played_as_steady_does_resigns_where_the_record_says():
    record = replace(record_of(30, resigning={1: 0}), resigned_after=[25])
    assert [position_at(record, number).resigned for number in (24, 25)] == [(), (1,)]
    assert analyse_move(record, 24).chances[1] > 0.1


def test_a_move_that_was_made_for_a_player_is_not_held_against_them():
    record = record_of(30)
    number = next(move.move_number for move in analyse_game(record) if move.verdict)
    judged = analyse_move(replace(record, made_for_players=[number]), number)
    assert (judged.best, judged.loss, judged.verdict) == (record.moves[number], 0, None)


def test_the_resignation_that_ends_a_game_comes_after_its_last_move():
    record = record_of(8, players=2, resigning={0: 0})
    assert min(analyse_move(record, 7).chances) > 0.1
    assert position_at(record, 8).result.reason == "resignation"


def test_a_game_that_a_team_resigned_is_analysed_up_to_its_last_move():
    opening = record_of(4, players=4)
    rules = RULES.with_options(teams="two")
    record = replace(opening, rules=rules, resigned=(0, 2), resigned_after=(3, 1))
    assert [position_at(record, number).resigned for number in (0, 3, 4)] == [(), (2,), (0, 2)]
    assert min(analyse_move(record, 3).chances) > 0.1


@pytest.mark.parametrize("number", [-1, 7, 1.0, "1", True, None])
def test_a_move_that_the_record_lacks_is_refused(number):
    with pytest.raises(Malformed, match="move_number: must be from 0 to 5, not"):
        analyse_move(OPENING, number)
    with pytest.raises(Malformed, match="move_number: must be from 0 to 6, not"):
        position_at(OPENING, number)


def test_a_record_with_no_moves_has_nothing_to_analyse():
    assert list(analyse_game(record_of(0))) == []
    with pytest.raises(Malformed, match="the record has no moves"):
        analyse_move(record_of(0), 0)


def test_a_broken_record_is_refused_before_any_work():
    with pytest.raises(BrokenRecord, match="move 5"):
        next(analyse_game(replace(OPENING, moves=[*OPENING.moves[:5], OPENING.moves[0]])))
