"""Whole games whose results other implementations worked out."""

import pytest

import engine
from tests.support.records import PRINTED_EDITIONS, RECORDS


def checkpoint(state):
    seen = engine.view(state, state.to_act)
    holdings = engine.knowledge(state, state.to_act).holdings
    return {
        "after": state.move_number,
        "cash": [holding.cash for holding in holdings],
        "shares": [[*holding.shares.values()] for holding in holdings],
        "sizes": [chain.size for chain in seen.chains],
        "hand": sorted(held.tile for held in seen.hand),
        "playable": sorted(move.tile for move in engine.legal_moves(state)),
        "tiles_left": seen.tiles_left,
    }


@pytest.mark.parametrize("game", RECORDS + PRINTED_EDITIONS, ids=lambda game: game["ruleset"])
def test_a_recorded_game_passes_each_checkpoint_and_ends_as_recorded(game):
    record, expect = engine.load_record(game), game["expect"]
    state, _ = engine.new_game(record.rules, record.players, record.deck, record.first_seat)
    states = [state]
    for move in record.moves:
        assert move in engine.legal_moves(state)
        state, _ = engine.apply(state, move)
        states.append(state)

    assert [*state.turn_order] == expect["turn_order"]
    assert expect["checkpoints"]
    for expected in expect["checkpoints"]:
        assert checkpoint(states[expected["after"]]) == expected
    assert (state.result.reason, [*state.cash]) == (expect["reason"], expect["final_cash"])
    if "ranks" in expect:
        ranks = {standing.seat: standing.rank for standing in state.result.standings}
        assert ranks == dict(enumerate(expect["ranks"]))
    assert engine.replay(record) == state
