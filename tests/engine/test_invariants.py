"""What holds at every step of every game, over seeded random games with random options."""

import copy
import pickle
from collections import Counter
from dataclasses import FrozenInstanceError
from itertools import combinations, pairwise
from random import Random
from typing import get_args

import pytest

import engine
from engine import TILES, Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Place
from engine.rules.options import OPTION_CHOICES
from tests.engine.playing import SEEDS, random_game, states_of

every_game = pytest.mark.parametrize("seed", SEEDS)
some_games = pytest.mark.parametrize("seed", SEEDS[:12])


def test_the_random_games_reach_every_phase_event_option_and_table_size():
    steps = [step for seed in SEEDS for step in random_game(seed)]
    assert {step.state.phase for step in steps} == set(get_args(engine.Phase))
    assert {type(event) for step in steps for event in step.events} == set(get_args(engine.Event))
    assert {step.state.players for step in steps} == {2, 3, 4, 5, 6}
    for option, choices in OPTION_CHOICES.items():
        assert {getattr(step.state.rules.options, option) for step in steps} == set(choices)


@every_game
def test_25_shares_a_chain_and_108_tiles_are_conserved(seed):
    for state in states_of([seed]):
        views = [engine.view(state, seat) for seat in range(state.players)]
        players = [seen.players[seat] for seat, seen in enumerate(views)]
        tiles = [*views[0].loose_tiles, *views[0].discarded_tiles, *state.deck[state.drawn :]]
        tiles += [held.tile for seen in views for held in seen.hand]
        for chain in views[0].chains:
            held = [chain.available, *(player.shares[chain.id] for player in players)]
            assert sum(held) == 25
            assert min(held) >= 0
            tiles += chain.tiles
        assert Counter(tiles) == Counter(TILES)
        assert all(player.cash >= 0 and player.hand_size <= 6 for player in players)


def square(tile):
    return complex(tile.column, ord(tile.row))


def around(squares):
    return {square + step for square in squares for step in (1, -1, 1j, -1j)}


@some_games
def test_chains_are_whole_and_apart_and_each_tile_in_hand_says_what_it_would_do(seed):
    """Worked out on plain coordinates, as a check on the engine's bit sets."""
    for state in states_of([seed]):
        if state.phase not in ("place", "buy"):
            continue
        seen = engine.view(state, state.to_act)
        loose = set(map(square, seen.loose_tiles))
        chains = {chain.id: set(map(square, chain.tiles)) for chain in seen.chains if chain.size}
        for one, other in combinations([*chains.values(), loose], 2):
            assert not around(one) & other
        for squares in chains.values():
            reached = edge = {next(iter(squares))}
            while edge := around(edge) & squares - reached:
                reached = reached | edge
            assert reached == squares
        for held in seen.hand:
            near = around([square(held.tile)])
            touched = tuple(name for name, squares in chains.items() if near & squares)
            if sum(len(chains[name]) >= 11 for name in touched) > 1:
                effect = "dead"
            elif touched:
                effect = "merge" if touched[1:] else "extend"
            else:
                effect = "lone" if not near & loose else "blocked" if len(chains) == 7 else "found"
            assert (held.effect, held.chains) == (effect, touched)


@every_game
def test_one_seat_always_has_a_move_until_the_game_ends(seed):
    *playing, last = states_of([seed])
    for state in playing:
        moves = engine.legal_moves(state)
        assert state.to_act in range(state.players)
        assert {move.type for move in moves} == {state.phase}
        assert len(set(moves)) == len(moves)
    assert (last.phase, last.to_act, engine.legal_moves(last)) == ("over", None, ())
    assert sorted(standing.seat for standing in last.result.standings) == [*range(last.players)]


@every_game
def test_the_bank_draws_just_before_each_bonus_when_it_is_a_holder_and_the_deck_lasts(seed):
    steps = random_game(seed)
    start, events = steps[0].state, [event for step in steps for event in step.events]
    is_holder = start.rules.options.bank_holds == "with_two_players" and start.players == 2
    tiles_left = len(TILES)
    for before, event in pairwise(events):
        if event.type == "bonuses_paid":
            assert (before.type == "bank_drew") == (is_holder and tiles_left > 0)
        if before.type == "bank_drew":
            assert (event.type, event.chain) == ("bonuses_paid", before.chain)
            assert before.tile == start.deck[-before.tiles_left - 1]
        tiles_left = getattr(before, "tiles_left", tiles_left)


@every_game
def test_more_shares_never_earn_less_and_no_more_is_paid_than_the_bonuses(seed):
    for event in (event for step in random_game(seed) for event in step.events):
        if event.type == "bonuses_paid":
            paid = Counter({transfer.seat: transfer.cash for transfer in event.transfers})
            in_all = event.majority_bonus + (event.middle_bonus or 0) + event.minority_bonus
            assert paid.total() <= in_all + 99 * len(paid)
            assert all(event.holdings[seat] for seat in paid)
            by_shares = sorted((held, paid[seat]) for seat, held in enumerate(event.holdings))
            # Split four ways, the two larger of three bonuses come to less than the smallest.
            if event.middle_bonus and event.holdings.count(max(event.holdings)) >= 4:
                by_shares = [each for each in by_shares if each[0] < max(event.holdings)]
            assert all(less <= more for (_, less), (_, more) in pairwise(by_shares))


def test_partners_alternate_and_share_the_rank_that_their_total_earns():
    ends = [random_game(seed)[-1].state for seed in SEEDS]
    ends = [state for state in ends if state.rules.options.teams != "none"]
    assert len(ends) > 5
    for state in ends:
        count = {"two": 2, "three": 3}[state.rules.options.teams]
        teams = [state.rules.team_of(seat) for seat in state.turn_order]
        assert sorted(teams[:count]) == [*range(count)]
        assert teams == teams[:count] * (state.players // count)
        standings, totals = state.result.standings, Counter()
        for standing in standings:
            totals[standing.team] += standing.cash
        left = {standing.team for standing in standings if standing.seat not in state.resigned}
        merits = [(standing.team in left, totals[standing.team]) for standing in standings]
        assert merits == sorted(merits, reverse=True)
        assert [each.rank for each in standings] == [1 + merits.index(merit) for merit in merits]
        assert (state.result.reason == "resignation") == (len(left) == 1)


def candidates(state, rng):
    """Moves of every type, and of the type awaited a spread well beyond the legal ones."""
    names = [*state.rules.chains, "nonsense"]
    yield from (Place(rng.choice(TILES)), Dispose(), Buy())
    for choice in (Found, ChooseSurvivor, ChooseDefunct):
        yield from map(choice, names if choice("x").type == state.phase else names[:1])
    if state.phase == "place":
        yield from map(Place, TILES)
    elif state.phase == "dispose":
        yield from (Dispose(sell, trade) for sell in range(16) for trade in range(16))
    elif state.phase == "buy":
        for _ in range(50):
            yield Buy(rng.choices(names, k=rng.randrange(5)), end_game=rng.random() < 0.2)


@some_games
def test_a_move_is_accepted_exactly_when_it_is_listed(seed):
    rng = Random(seed)
    for state in states_of([seed]):
        listed = engine.legal_moves(state)
        accepted = set()
        for move in (*listed, *candidates(state, rng)):
            try:
                assert engine.apply(state, move)[1], "every move gives an event"
                accepted.add(move)
            except engine.IllegalMove:
                pass
        assert accepted == set(listed)


@some_games
def test_a_move_changes_no_old_state_and_always_gives_the_same(seed):
    for before, move, state, events in random_game(seed):
        if move:
            kept = pickle.loads(pickle.dumps(before))
            assert engine.apply(before, move) == (state, events)
            assert before == kept
            assert state.move_number == before.move_number + 1


@some_games
def test_states_moves_and_events_are_hashable_comparable_and_picklable(seed):
    steps = random_game(seed)
    values = [value for _, move, state, events in steps for value in (state, move, *events)]
    copies = pickle.loads(pickle.dumps(values))
    assert copies == values
    assert list(map(hash, copies)) == list(map(hash, values))
    assert copy.deepcopy(steps[-1]) == steps[-1]
    assert len({step.state for step in steps if step.move}) == steps[-1].state.move_number


def test_moves_of_different_types_are_never_equal():
    assert len({Found("toro"), ChooseSurvivor("toro"), ChooseDefunct("toro")}) == 3


def test_states_moves_events_and_tiles_cannot_be_changed():
    _, move, state, events = random_game(0)[1]
    for value, field in ((move, "tile"), (events[0], "seat"), (state.rules, "id")):
        with pytest.raises(FrozenInstanceError):
            setattr(value, field, None)
    for value, field in ((state, "turn"), (move.tile, "row")):
        with pytest.raises(AttributeError):
            setattr(value, field, None)
        with pytest.raises(AttributeError):
            delattr(value, field)
