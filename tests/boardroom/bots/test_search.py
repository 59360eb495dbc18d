"""The fast copy of the game that the bots think with must agree with the engine."""

from random import Random
from statistics import fmean

import engine
from boardroom.bots.position import Position
from boardroom.bots.search.chances import wins
from boardroom.bots.search.comparison import Trials
from boardroom.bots.search.evaluation import evaluate, terms_of
from boardroom.bots.search.fitted_weights import FITTED
from boardroom.bots.steady import steady
from tests.boardroom.bots.games import odd_positions, states_in, to_move
from tests.engine.playing import random_game


def dealt_as_it_is(state, seat):
    game = Position.of(engine.knowledge(state, seat))
    return game.dealt([state.hands[each] for each in game.seats], ())


def table(game):
    return game.chains, game.loose, game.cash, game.held, game.bank, game.dead, game.can_end


def turn_after(state, move):
    """The engine's state once `steady` has finished the turn."""
    state, events = engine.apply(state, move)
    while not state.result and not any(event.type == "turn_started" for event in events):
        state, events = engine.apply(state, steady(to_move(state)))
    return state


def test_a_tried_move_leaves_the_table_as_the_engine_does():
    rng, phases = Random(0), set()
    for state in odd_positions(every=11):
        known = to_move(state)
        # In a merger, the turn goes on with a hand that a trial can only imagine.
        if state.turn != known.seat:
            continue
        move = rng.choice(known.legal_moves)
        if (real := turn_after(state, move)).result:
            continue
        trials = Trials(known, rng)
        # The bank's draws must be the real ones.
        trials._deck = [tile.bit for tile in reversed(state.deck[state.drawn :])]
        tried = trials.after(move).game
        assert table(tried) == table(dealt_as_it_is(real, known.seat)), f"{move}\n{state}"
        phases.add(state.phase)
    assert len(phases) == 6


def test_a_disposal_on_another_seats_turn_is_tried_for_the_right_seat():
    states = [state for state in odd_positions(every=5) if state.to_act != state.turn]
    states = [state for state in states if len(state.merger.chains) == 2]
    assert len(states) > 50
    for state in states:
        known = to_move(state)
        move = known.legal_moves[-1]
        tried = Trials(known, Random(0)).after(move).game
        real = dealt_as_it_is(engine.apply(state, move)[0], known.seat)
        assert tried.cash[0] == real.cash[0]
        assert [held[0] for held in tried.held] == [held[0] for held in real.held]


def test_net_worth_is_the_engines():
    for state in odd_positions(every=10):
        if state.phase == "buy":
            game = Position.of(to_move(state))
            assert game.net_worth() == [engine.net_worth(state)[seat] for seat in game.seats]


def test_the_final_scoring_is_the_engines_with_the_banks_draws_and_teams():
    for seed in range(40):
        before, move, end, _ = random_game(seed)[-1]
        if move and move.type == "buy" and move.end_game:
            trials = Trials(to_move(before), Random(0))
            trials._deck = [tile.bit for tile in reversed(before.deck[before.drawn :])]
            game, again = trials.after(move).game, trials.after(move).game
            assert game.final_cash() == [end.cash[seat] for seat in game.seats]
            winners = {each.seat for each in end.result.standings if each.rank == 1}
            assert {s for s, win in zip(game.seats, wins(again), strict=True) if win} == winners


def test_a_playout_ends_with_every_share_and_no_debt():
    for state in odd_positions(every=70):
        known = to_move(state)
        playout = Trials(known, Random(0)).after(known.legal_moves[0])
        playout.play(300)
        game = playout.game
        assert playout.over
        assert [sum(held) + bank for held, bank in zip(game.held, game.bank, strict=True)] == [
            25
        ] * 7
        assert min(*game.cash, *game.bank, *map(min, game.held)) >= 0


def test_there_is_a_weight_for_every_figure():
    games = [dealt_as_it_is(state, 0) for state in odd_positions(every=20)]
    terms = [term for game in games for seat in terms_of(game, 0) for term in seat]
    widths = {row: len(figures) for row, figures in terms}
    assert widths == dict(enumerate(map(len, FITTED)))


def test_an_evaluation_foretells_the_result_better_than_net_worth_does():
    def miss(guess, cash):
        gaps = [one - other for one, other in zip(guess, cash, strict=True)]
        return fmean((gap - fmean(gaps)) ** 2 for gap in gaps)

    evaluated = counted = 0
    for seed in range(25):
        *states, last = states_in([steady] * 4, seed)
        for state in [state for state in states if state.phase == "place"][10::5]:
            game = dealt_as_it_is(state, state.turn)
            cash = [last.cash[seat] for seat in game.seats]
            evaluated += miss(evaluate(game, 0, FITTED), cash)
            counted += miss(game.net_worth(), cash)
    assert evaluated < 0.9 * counted
