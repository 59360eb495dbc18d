"""Nothing that a viewer is given depends on what the viewer may not know."""

from random import Random

import pytest

import engine
from engine import TILES, Place, PlayerView
from engine.events import TilesDrawn
from engine.seat.view import past_view
from engine.turn.legal import moves_for
from tests.engine.playing import SEEDS, random_game, states_of, with_other_tiles
from tests.engine.positions import play, position, tiles

some_games = pytest.mark.parametrize("seed", SEEDS[:12])


def with_other_holdings(state, seat, rng):
    """The other seats' cash is changed, and one of them is given all their shares."""
    others = [other for other in range(state.players) if other != seat]
    cash, shares = [*state.cash], [*state.shares]
    pooled = tuple(map(sum, zip(*(shares[other] for other in others), strict=True)))
    for other in others:
        cash[other], shares[other] = rng.randrange(20_000), (0,) * len(pooled)
    shares[rng.choice(others)] = pooled
    return state._replace(cash=tuple(cash), shares=tuple(shares))


def twin_of(state, seat, rng):
    """A state that differs in everything that is secret from this seat, and nothing else."""
    twin = with_other_tiles(state, seat, rng)
    hidden = state.rules.options.holdings == "hidden"
    return with_other_holdings(twin, seat, rng) if hidden else twin


def answer(state, move):
    try:
        engine.apply(state, move)
    except engine.IllegalMove as error:
        return error.code, str(error)
    return None


@some_games
def test_states_that_differ_only_in_secrets_give_the_same_view(seed):
    rng = Random(seed)
    *playing, _ = states_of([seed])
    assert twin_of(playing[0], 0, rng) != playing[0]
    for state in playing:
        for seat in (None, state.to_act, rng.randrange(state.players)):
            twin = twin_of(state, seat, rng)
            assert engine.view(twin, seat) == engine.view(state, seat)
            assert moves_for(twin, seat) == moves_for(state, seat)


@some_games
def test_previews_and_refusals_tell_the_mover_no_secret(seed):
    rng = Random(seed)
    *playing, _ = states_of([seed])
    moves = [step.move for step in random_game(seed) if step.move]
    for state in rng.sample(playing, len(playing) // 3):
        twin = twin_of(state, state.to_act, rng)
        assert engine.previews(twin) == engine.previews(state)
        for move in rng.sample(moves, min(20, len(moves))):
            assert answer(twin, move) == answer(state, move)


@some_games
def test_a_viewer_hears_the_same_events_whichever_tiles_it_never_saw(seed):
    rng, steps = Random(seed), random_game(seed)[:30]
    start, moves = steps[0].state, [step.move for step in steps if step.move]

    def heard(deck):
        state, events = engine.new_game(start.rules, start.players, deck, start.turn)
        return [engine.event_view(event, 0) for event in events + play(state, *moves)[1]]

    story = heard(start.deck)
    text = engine.to_json(story).decode()
    unseen = [tile for tile in TILES if f'"{tile}"' not in text]
    swaps = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))
    assert len(unseen) > 60
    assert heard([swaps.get(tile, tile) for tile in start.deck]) == story


def test_only_the_seat_that_drew_a_tile_is_told_which():
    drawn = TilesDrawn(1, 2, tiles("3C 4D"), 50)
    assert engine.event_view(drawn, 1) == drawn
    assert engine.event_view(drawn, 0) == engine.event_view(drawn, None)
    assert engine.event_view(drawn, None) == TilesDrawn(1, 2, None, 50)


def test_hidden_holdings_show_only_ones_own():
    state = position(shares={"toro": [1, 2, 0]}, holdings="hidden")
    own, other, _ = engine.view(state, 0).players
    assert (own.cash, own.shares["toro"], own.hand) == (6000, 1, None)
    assert other == PlayerView(seat=1, cash=None, shares=None, hand_size=1, hand=None)
    spectator = engine.view(state, None)
    assert (spectator.hand, [player.cash for player in spectator.players]) == (None, [None] * 3)


def test_open_holdings_show_cash_and_shares_but_no_hand():
    other = engine.view(position(shares={"toro": [1, 2, 0]}, holdings="open"), None).players[1]
    assert (other.cash, other.shares["toro"], other.hand) == (6000, 2, None)


def test_the_end_shows_every_hand_and_holding_in_past_positions_too():
    start = position(others=["10I"], holdings="hidden")
    later, _ = play(start, Place("12I"))
    over, _ = engine.resign(later, 0)
    assert [player.cash for player in engine.view(over, None).players] == [6000, 6000]
    assert engine.view(over, None).players[1].hand == ("10I",)
    assert past_view(start, None, over).players[0].hand == ("12I",)
    assert past_view(start, None, later) == engine.view(start, None)


def test_a_remembered_hand_is_right_for_the_board_as_it_is_now():
    for state in states_of(range(2, 8)):
        for seat in range(state.players):
            for held in engine.view(state, seat).hand:
                effect, touched = state.board.effect(held.tile, state.loose)
                chains = tuple(state.rules.chains[chain] for chain in touched)
                assert (held.effect, held.chains) == (effect, chains)


def test_scribbling_on_a_view_spoils_no_other():
    state = position(holdings="open")
    engine.view(state, 0).players[0].shares["toro"] = 99
    assert engine.view(state, 0).players[0].shares["toro"] == 0


@pytest.mark.parametrize("seat", [-1, 3, True, "0"])
@pytest.mark.parametrize("look", [engine.view, engine.knowledge])
def test_a_seat_that_is_not_at_the_table_sees_nothing(look, seat):
    with pytest.raises(engine.Malformed, match="seat: must be a seat from 0 to 2"):
        look(position(), seat)


def test_a_state_in_a_log_gives_nothing_away():
    assert repr(position()) == "<State mergers move 0: place>"
