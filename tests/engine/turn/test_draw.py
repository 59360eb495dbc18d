import pytest

import engine
from engine import Buy, Place
from engine.events import TilesDiscarded, TilesDrawn, TurnStarted
from tests.engine.positions import TWO_SAFE_CHAINS, hand_of, only, play, position, tiles


def end_of_turn(state):
    state, _ = play(state, Place("12I"))
    state, events = play(state, Buy())
    return state, events[1:]


def holding_dead_tiles(dead_tiles):
    """Every tile in row B is dead: each seat holds one, and two lie in the deck."""
    return position(
        TWO_SAFE_CHAINS,
        hand="12I 1B 1G 3G 5G 7G",
        others=["2B 1H 3H 5H 7H 9H", "3B 1I 3I 5I 7I 9I"],
        deck="2G 4B 4G 5B 6G 8G 10G",
        turn_order=[0, 2, 1],
        dead_tiles=dead_tiles,
    )


def test_a_player_draws_back_to_six_from_the_front_of_the_deck():
    state, events = end_of_turn(position("T T", hand="12I 1G 3G 5G 7G", deck="9C 5C 7C"))
    assert events == [TilesDrawn(0, 2, tiles("9C 5C"), tiles_left=1), TurnStarted(1)]
    assert hand_of(state, 0) == "1G 3G 5C 5G 7G 9C"


def test_drawing_stops_where_the_deck_does():
    _, events = end_of_turn(position("T T", deck="9C"))
    assert events == [TilesDrawn(0, 1, tiles("9C"), tiles_left=0), TurnStarted(1)]
    _, events = end_of_turn(position("T T", deck=""))
    assert events == [TurnStarted(1)]


def test_once_at_draw_keeps_a_dead_tile_that_was_just_drawn():
    state, events = end_of_turn(holding_dead_tiles("once_at_draw"))
    assert events == [
        TilesDiscarded(0, tiles("1B")),
        TilesDrawn(0, 2, tiles("2G 4B"), 5),
        TurnStarted(2),
    ]
    assert "4B" in hand_of(state, 0)


def test_repeat_at_draw_goes_on_until_the_hand_has_no_dead_tile():
    _, events = end_of_turn(holding_dead_tiles("repeat_at_draw"))
    assert events == [
        TilesDiscarded(0, tiles("1B")),
        TilesDrawn(0, 2, tiles("2G 4B"), 5),
        TilesDiscarded(0, tiles("4B")),
        TilesDrawn(0, 1, tiles("4G"), 4),
        TurnStarted(2),
    ]


def test_every_turn_clears_the_players_hand_and_then_the_others_in_turn_order():
    state, events = end_of_turn(holding_dead_tiles("every_turn"))
    assert [(event.seat, *event.tiles) for event in only(TilesDiscarded, events)] == [
        (0, "1B"),
        (0, "4B"),
        (2, "3B"),
        (2, "5B"),
        (1, "2B"),
    ]
    assert "6G" in hand_of(state, 2)
    assert "8G" in hand_of(state, 1)


@pytest.mark.parametrize("dead_tiles", ["once_at_draw", "repeat_at_draw", "every_turn"])
def test_a_dead_tile_is_shown_to_all_and_goes_even_when_the_deck_is_empty(dead_tiles):
    state = position(TWO_SAFE_CHAINS, hand="12I 1B 1G", deck="", dead_tiles=dead_tiles)
    state, events = end_of_turn(state)
    assert engine.event_view(events[0], None) == TilesDiscarded(0, tiles("1B"))
    assert "1B" in engine.view(state, None).discarded_tiles
    assert hand_of(state, 0) == "1G"
