from dataclasses import astuple
from random import Random

import pytest

import engine
from engine import RULESETS, TILES, Malformed
from engine.events import GameStarted, TilesDrawn, TurnStarted
from tests.engine.positions import holding, only, shows, tiles


def deal(front, players=3, first_seat=0, **options):
    deck = dict.fromkeys([*tiles(front), *TILES])
    return engine.new_game(RULESETS["mergers"].with_options(**options), players, deck, first_seat)


def test_the_three_rulesets():
    assert {name: " ".join(rules.chains) for name, rules in RULESETS.items()} == {
        "mergers": "toro lucius worldlywise amore festivus continuum imperative",
        "too-big-to-fail": "trikkel ponzico grifton bailmore leverex hedgeworth vultara",
        "classic": "luxor tower american festival worldwide continental imperial",
    }
    assert {astuple(rules.options)[5:] for rules in RULESETS.values()} == {("two", "never", "none")}
    assert [astuple(rules.options)[:5] for rules in RULESETS.values()] == [
        ("top_left_leads", "once_at_draw", "round_up_100", "player_chooses", "hidden"),
        ("empty_board", "every_turn", "exact", "largest_first", "open"),
        ("tiles_order_seats", "repeat_at_draw", "round_up_100", "largest_first", "open"),
    ]


@pytest.mark.parametrize("players", range(2, 7))
def test_everyone_starts_with_6000_dollars_six_tiles_and_no_shares(players):
    state, _ = deal("", players)
    seen = engine.view(state, None)
    assert [holding(state, seat) for seat in range(players)] == [(6000, {})] * players
    assert [player.hand_size for player in seen.players] == [6] * players
    assert [chain.available for chain in seen.chains] == [25] * 7
    assert seen.tiles_left == 108 - 7 * players


@pytest.mark.parametrize(
    ("start", "drawn", "turn_order"),
    [
        ("top_left_leads", "1B 9A 1C", (1, 2, 0)),
        ("top_left_leads", "1B 5D 12A", (2, 0, 1)),
        ("top_left_leads", "10A 9A 1C", (1, 2, 0)),
        ("tiles_order_seats", "2A 1I 1C", (2, 1, 0)),
        ("tiles_order_seats", "9A 10A 2I", (2, 0, 1)),
    ],
)
def test_the_start_tiles_settle_the_turn_order(start, drawn, turn_order):
    state, events = deal(drawn, start=start, first_seat=1)
    assert events[0] == GameStarted(turn_order, tiles(drawn), 6000)
    assert events[-1] == TurnStarted(turn_order[0])
    assert (state.turn_order, state.to_act, state.phase) == (turn_order, turn_order[0], "place")


def test_on_an_empty_board_the_first_seat_leads():
    state, events = deal("", start="empty_board", first_seat=2)
    assert events[0] == GameStarted((2, 0, 1), (), 6000)
    assert shows(state, "")


def test_start_tiles_are_loose_even_where_they_touch():
    state, _ = deal("1A 2A 2B")
    assert shows(
        state,
        """
        # #
        . #
        """,
    )


def test_each_seat_takes_six_tiles_at_once_in_turn_order():
    _, events = deal("12I 12A", players=2)
    assert only(TilesDrawn, events) == [
        TilesDrawn(1, 6, tiles("1A 1B 1C 1D 1E 1F"), 100),
        TilesDrawn(0, 6, tiles("1G 1H 1I 2A 2B 2C"), 94),
    ]


def test_a_shuffled_deck_follows_from_its_seed():
    first, again, other = (engine.shuffled_deck(Random(seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert sorted(first) == sorted(TILES)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rules": "mergers"}, "rules: must be like RULESETS['mergers'], not 'mergers'"),
        ({"players": 1}, "players: must be from 2 to 6, not 1"),
        ({"players": 7}, "players: must be from 2 to 6, not 7"),
        ({"players": 3.0}, "players: must be from 2 to 6, not 3.0"),
        ({"first_seat": 3}, "first_seat: must be a seat from 0 to 2, not 3"),
        ({"first_seat": -1}, "first_seat: must be a seat from 0 to 2, not -1"),
        ({"deck": TILES[1:]}, "deck: must hold each of the 108 tiles once (missing: 1A)"),
        (
            {"deck": ["1B", *TILES[1:]]},
            "deck: must hold each of the 108 tiles once (missing: 1A; repeated: 1B)",
        ),
        (
            {"deck": []},
            "deck: must hold each of the 108 tiles once"
            " (missing: 1A, 1B, 1C, 1D, 1E, 1F and 102 more)",
        ),
    ],
)
def test_a_bad_set_up_is_refused_with_its_cause(change, message):
    with pytest.raises(Malformed) as refused:
        engine.new_game(**{"rules": RULESETS["mergers"], "players": 3, "deck": TILES} | change)
    assert str(refused.value) == message


def test_an_unknown_option_or_value_is_refused():
    with pytest.raises(Malformed, match="splits: is not an option; they are start, "):
        RULESETS["mergers"].with_options(splits="exact")
    with pytest.raises(Malformed, match="split: 'even' is not one of round_up_100, exact"):
        RULESETS["mergers"].with_options(split="even")
