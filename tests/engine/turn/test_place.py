import pytest

import engine
from engine import Buy, Found, HandTile, Place, Transfer, legal_moves
from engine.events import ChainFounded, ChainGrew, StepSkipped, TilePlaced, TurnStarted
from tests.engine.positions import (
    SEVEN_CHAINS,
    TWO_SAFE_CHAINS,
    chain,
    hand_of,
    holding,
    play,
    position,
    refusal,
    shows,
    tiles,
)


def test_a_tile_that_touches_only_at_corners_lies_loose():
    state = position(
        """
        T T . .
        . . . .
        . . . #
        """,
        hand="3B",
    )
    state, events = play(state, Place("3B"))
    assert events == [TilePlaced(0, "3B", "lone", ())]
    assert shows(
        state,
        """
        T T . .
        . . # .
        . . . #
        """,
    )


def test_the_bottom_of_a_column_does_not_touch_the_top_of_the_next():
    _, events = play(position(". #", hand="1I"), Place("1I"))
    assert events[0].effect == "lone"


def test_a_tile_beside_a_loose_one_founds_a_chain_of_the_players_choice():
    state, _ = play(position("# . . T T", hand="1B"), Place("1B"))
    assert legal_moves(state) == tuple(map(Found, state.rules.chains[1:]))
    assert engine.view(state, None).loose_tiles == ("1A", "1B")

    state, events = play(state, Found("amore"))
    free_share = Transfer(seat=0, cash=0, chain="amore", shares=1)
    assert events == [ChainFounded(0, "amore", False, tiles("1A 1B"), 300, False, (free_share,))]
    assert holding(state, 0) == (6000, {"amore": 1})
    assert state.phase == "buy"


@pytest.mark.parametrize("name", ["toro", "luxor", "nonsense"])
def test_only_a_chain_of_this_ruleset_that_is_off_the_board_can_be_founded(name):
    state, _ = play(position("# . . T T", hand="1B"), Place("1B"))
    assert refusal(state, Found(name)).code == "chain_not_available"


def test_the_founder_gets_no_share_from_an_empty_bank():
    state = position("#", hand="2A", shares={"toro": [0, 13, 12]})
    state, _ = play(state, Place("2A"))
    state, events = play(state, Found("toro"))
    assert events[0].transfers == ()
    assert holding(state, 0) == (6000, {})


def test_the_last_chain_is_founded_without_a_move():
    state, events = play(position(SEVEN_CHAINS.replace("I", "."), hand="2E"), Place("2E"))
    assert (events[1].chain, events[1].automatic) == ("imperative", True)
    assert state.phase == "buy"


def test_a_new_chain_takes_every_connected_loose_tile():
    state = position(
        """
        # # . # . #
        # . . # . .
        """,
        hand="3A",
    )
    state, _ = play(state, Place("3A"), Found("toro"))
    assert shows(
        state,
        """
        T T T T . #
        T . . T . .
        """,
    )


def test_a_tile_extends_a_chain_and_brings_the_connected_loose_tiles():
    state = position(
        """
        T T . # # .
        . . . . # .
        . . . . . #
        """,
        hand="3A",
    )
    _, events = play(state, Place("3A"))
    assert events == [
        TilePlaced(0, "3A", "extend", ("toro",)),
        ChainGrew("toro", tiles("3A 4A 5A 5B"), absorbed=(), size=6, price=600, safe=False),
    ]


def test_touching_one_chain_twice_is_no_merger():
    state = position(
        """
        T T
        T .
        """,
        hand="2B",
    )
    state, events = play(state, Place("2B"))
    assert (events[0].effect, chain(state, "toro").size) == ("extend", 4)


def test_a_chain_is_safe_from_its_eleventh_tile():
    state = position("T T T T T T T T T T", hand="11A")
    assert not chain(state, "toro").safe
    state, events = play(state, Place("11A"))
    assert chain(state, "toro").safe
    assert events[1].safe


def test_a_tile_that_would_found_an_eighth_chain_waits_in_the_hand():
    state = position(SEVEN_CHAINS, hand="2E 12I", deck="")
    assert engine.view(state, 0).hand[0] == HandTile("2E", "blocked", ())
    assert refusal(state, Place("2E")).code == "tile_unplayable"
    state, _ = play(state, Place("12I"), Buy())
    assert hand_of(state, 0) == "2E"


def test_a_merger_frees_a_blocked_tile():
    state = position(SEVEN_CHAINS, hand="3A 2E")
    state, _ = play(state, Place("3A"), engine.ChooseSurvivor("toro"))
    assert engine.view(state, 0).hand == (HandTile("2E", "found", ()),)


def test_with_seven_chains_out_a_tile_may_still_join_a_loose_tile_to_a_chain():
    state, _ = play(position(SEVEN_CHAINS, hand="1D"), Place("1D"))
    assert chain(state, "festivus").tiles == tiles("1C 1D 1E 2C")


def test_a_tile_between_two_safe_chains_is_dead():
    state = position(TWO_SAFE_CHAINS, hand="1B 1D")
    assert engine.view(state, 0).hand == (
        HandTile("1B", "dead", ("toro", "lucius")),
        HandTile("1D", "merge", ("lucius", "amore")),
    )
    assert refusal(state, Place("1B")).code == "tile_unplayable"
    assert legal_moves(state) == (Place("1D"),)


def test_a_seat_with_no_playable_tile_goes_straight_to_buying():
    state = position(SEVEN_CHAINS, others=["2E 1F"])
    state, events = play(state, Place("12I"), Buy())
    assert events[-2:] == [TurnStarted(1), StepSkipped(1, "place")]
    assert (state.to_act, state.phase) == (1, "buy")


def test_a_tile_outside_the_hand_gets_one_answer_wherever_it_is():
    state = position("#", others=["5E"], deck="6E")
    for tile in ("1A", "5E", "6E", "7E"):
        refused = refusal(state, Place(tile))
        assert (refused.code, str(refused)) == ("tile_not_in_hand", f"{tile} is not in your hand")


def test_a_move_of_another_phase_is_refused():
    refused = refusal(position(), Buy())
    assert (refused.code, str(refused)) == ("wrong_phase", "the game awaits a place move, not buy")


@pytest.mark.parametrize("value", [None, "12I", {"type": "place", "tile": "12I"}])
def test_what_is_no_move_is_malformed(value):
    with pytest.raises(engine.Malformed, match="is not a move"):
        engine.apply(position(), value)
