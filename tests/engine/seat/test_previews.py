import engine
from engine import Buy, Dispose, Found, Place, Preview
from tests.engine.playing import states_of
from tests.engine.positions import SEVEN_CHAINS, play, position, solid


def test_there_is_one_preview_for_each_legal_move_in_order():
    for state in states_of([2]):
        moves = tuple(preview.move for preview in engine.previews(state))
        assert moves == engine.legal_moves(state)


def test_founding_shows_the_free_share_and_the_price():
    state, _ = play(position("# . #", hand="2A", shares={"lucius": [0, 25, 0]}), Place("2A"))
    assert engine.previews(state)[:3] == (
        Preview(Found("toro"), cash=0, shares={"toro": 1}, price=300),
        Preview(Found("lucius"), cash=0, shares={}, price=300),
        Preview(Found("worldlywise"), cash=0, shares={"worldlywise": 1}, price=400),
    )


def test_a_tile_that_founds_the_last_chain_shows_it_too():
    state = position(SEVEN_CHAINS.replace("I", "."), hand="2E")
    assert engine.previews(state) == (Preview(Place("2E"), 0, {"imperative": 1}, 400),)


def test_a_disposal_shows_its_proceeds_and_both_chains():
    state, _ = play(position("T T . A A A", hand="3A", shares={"toro": [3, 0, 0]}), Place("3A"))
    assert engine.previews(state)[-1] == Preview(Dispose(1, 2), 200, {"toro": -3, "amore": 1}, None)


def test_a_merging_tile_does_not_show_the_bonus_which_depends_on_what_others_hold():
    state = position("T T . A A A", hand="3A", shares={"toro": [3, 2, 0]})
    assert engine.previews(state) == (Preview(Place("3A"), 0, {}, None),)


def test_ending_the_game_shows_the_purchase_and_not_the_final_scoring():
    state, _ = play(position(solid("T", 11)), Place("12I"))
    last = Buy(["toro"] * 3, end_game=True)
    assert engine.previews(state)[-1] == Preview(last, -2100, {"toro": 3}, None)
