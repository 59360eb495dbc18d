import pickle

import pytest

import engine
from tests.engine.playing import random_game


@pytest.mark.parametrize("seed", range(15))
def test_a_seat_that_keeps_count_knows_what_the_engine_says_it_knows(seed):
    steps = random_game(seed)
    tally = engine.Tally.start(steps[0].state.rules, steps[0].state.players)
    for number, (_, _, state, events) in enumerate(steps):
        seat = number % state.players
        tally = tally.after(engine.event_view(event, None) for event in events)
        moves = list(engine.legal_moves(state)) if seat == state.to_act else []
        counted = tally.knowledge(seat, engine.view(state, seat), moves)
        assert counted == engine.knowledge(state, seat)


def test_a_tally_is_a_value_however_its_events_are_grouped():
    steps = random_game(1)
    start = engine.Tally.start(steps[0].state.rules, steps[0].state.players)
    events = [event for step in steps for event in step.events]
    one_by_one = start
    for event in events:
        one_by_one = one_by_one.after([event])
    assert {one_by_one} == {start.after(events), pickle.loads(pickle.dumps(one_by_one))}
    assert start.cash == (6000, 6000, 6000)


def test_what_is_no_game_event_is_ignored():
    start = engine.Tally.start(engine.RULESETS["mergers"], 2)
    assert start.after([object(), {"type": "chat"}]) == start
