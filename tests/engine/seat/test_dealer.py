from collections import Counter
from dataclasses import replace
from random import Random

import pytest

import engine
from engine.seat.hidden_hands import cleared_of_dead_tiles, dead_when_turn_began, skipped_place
from engine.tiles import tile_set
from tests.engine.playing import SEEDS, played_out, random_game, states_of, with_other_tiles
from tests.engine.positions import SEVEN_CHAINS, TWO_SAFE_CHAINS, hand_of, play, position


@pytest.mark.parametrize("seed", range(15))
def test_an_imagined_state_agrees_with_the_knowledge_and_plays_on(seed):
    rng = Random(seed)
    for number, (_, _, state, _) in enumerate(random_game(seed)):
        known = engine.knowledge(state, rng.randrange(state.players))
        imagined = engine.imagine(known, rng)
        assert engine.knowledge(imagined, known.seat) == known
        assert sorted(imagined.deck) == sorted(engine.TILES)
        out = (imagined.loose, imagined.discarded, *imagined.board.chains, *imagined.hands)
        assert sum(out) == tile_set(imagined.deck[: imagined.drawn])
        assert engine.legal_moves(imagined) or state.result
        if number % 40 == 0:
            assert played_out(imagined, rng).result


@pytest.mark.parametrize("seed", range(6))
def test_imagining_uses_nothing_that_the_seat_does_not_know(seed):
    rng = Random(seed)
    for state in states_of([seed])[:-1]:
        seat = state.to_act
        one, other = (
            engine.imagine(engine.knowledge(truth, seat), Random(seed))
            for truth in (state, with_other_tiles(state, seat, rng))
        )
        assert one == other


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_inferred_about_hands_is_true_of_the_real_ones_and_of_imagined_ones(seed):
    rng = Random(seed)
    for real in states_of([seed])[:-1]:
        if not real.board.dead and not real.idle_turns:
            continue
        viewer = rng.randrange(real.players)
        for state in (real, engine.imagine(engine.knowledge(real, viewer), rng)):
            for seat in cleared_of_dead_tiles(real):
                assert not state.hands[seat] & dead_when_turn_began(real)
            if skipped_place(real):
                assert not state.hands[real.turn] & ~real.board.unplayable(real.loose)


def hands_dealt_to(seat, state, viewer, deals=200):
    dealer, rng = engine.Dealer(engine.knowledge(state, viewer)), Random(0)
    return Counter(hand_of(dealer.deal(rng), seat) for _ in range(deals))


def test_every_unseen_tile_is_as_likely_as_another():
    dealt = hands_dealt_to(1, position(others=["1A"], deck="3A 5A 7A"), viewer=0, deals=2000)
    assert set(dealt) == {"1A", "3A", "5A", "7A"}
    assert all(430 < count < 570 for count in dealt.values())


def test_the_seat_to_place_is_dealt_a_playable_tile():
    state = position(SEVEN_CHAINS, others=["10I"], deck="2E 1F 8I")
    assert set(hands_dealt_to(0, state, viewer=1)) == {"12I", "8I"}


def test_a_seat_that_skipped_place_is_dealt_no_playable_tile():
    state = position(SEVEN_CHAINS, hand="12I 1H 3H 5H 7H 9H", others=["2E"], deck="2I 1F 8I")
    state, _ = play(state, engine.Place("12I"), engine.Buy())
    assert set(hands_dealt_to(1, state, viewer=0)) == {"2E", "1F"}


@pytest.mark.parametrize(
    ("dead_tiles", "hands"), [("every_turn", {"10I", "8I"}), ("once_at_draw", {"10I", "8I", "1B"})]
)
def test_a_hand_holds_a_dead_tile_only_where_the_rules_let_it(dead_tiles, hands):
    state = position(TWO_SAFE_CHAINS, others=["10I"], deck="1B 8I", dead_tiles=dead_tiles)
    assert set(hands_dealt_to(1, state, viewer=0)) == hands


def test_knowledge_that_no_deal_fits_is_refused():
    known = engine.knowledge(position(), 0)
    with pytest.raises(engine.Malformed, match="no deal of the unseen tiles fits"):
        engine.imagine(replace(known, view=replace(known.view, tiles_left=3)), Random(0))
