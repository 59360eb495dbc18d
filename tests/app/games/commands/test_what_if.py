"""Moves on trial tell their player nothing that they did not know."""

from collections import Counter
from random import Random

import pytest

import engine
from app.games.commands import play
from app.games.commands.what_if import try_moves
from app.games.output.update import Update
from boardroom.wire.problems import Refusal
from engine.tiles import tile_set, tiles_in
from tests.app.games.tables import BOB, EVE, refused, table


def with_other_secrets(game, chance):
    """Other hands, another deck and, where they are hidden, other holdings."""
    state = game.state
    others = [seat for seat in range(state.players) if seat != state.to_act]
    unseen = [
        *state.deck[state.drawn :],
        *(t for seat in others for t in tiles_in(state.hands[seat])),
    ]
    chance.shuffle(unseen)
    hands, cash, shares = list(state.hands), list(state.cash), list(state.shares)
    for seat, other in zip(others, reversed(others), strict=True):
        hands[seat] = tile_set([unseen.pop() for _ in range(hands[seat].bit_count())])
        if state.rules.options.holdings == "hidden":
            cash[seat], shares[seat] = state.cash[other], state.shares[other]
    deck = (*state.deck[: state.drawn], *unseen)
    return game._replace(
        state=state._replace(deck=deck, hands=tuple(hands), cash=tuple(cash), shares=tuple(shares))
    )


def some_moves(state, chance):
    """Mostly what could be played next, whoever must play it, and sometimes any tile."""
    moves = []
    while len(moves) < 4 and not state.result and (not moves or chance.random() < 0.7):
        moves.append(chance.choice(engine.legal_moves(state)))
        state, _ = engine.apply(state, moves[-1])
    if chance.random() < 0.3:
        moves[chance.randrange(len(moves))] = engine.Place(chance.choice(engine.TILES))
    return moves


def answer(game, moves):
    player = game.seats[game.to_act].player
    try:
        tried = try_moves(game, player, game.state.move_number, moves)
    except Refusal as refusal:
        return "refused", refusal.problem
    if tried is None:
        return "null", None
    update = Update(*tried)
    return "shown", (update.shown_to(player, previews=True), update.move_result(player))


@pytest.mark.parametrize("ruleset", engine.RULESETS)
def test_two_games_that_differ_only_in_secrets_give_the_same_answer(ruleset):
    chance, kinds = Random(ruleset), Counter()
    for _ in range(3):
        game = table(3, BOB, EVE, ruleset=ruleset, deck=engine.shuffled_deck(chance), clock=60)
        while game.status == "playing":
            moves = some_moves(game.state, chance)
            given = answer(game, moves)
            assert answer(with_other_secrets(game, chance), moves) == given
            kinds[given[0]] += 1
            game = play.make_move(
                game, 0, chance.choice(engine.legal_moves(game.state)), "player"
            ).game
    assert min(kinds[kind] for kind in ("shown", "null", "refused")) > 30


def test_a_trial_gives_what_the_moves_then_give_and_leaves_the_clock_running():
    game = table(2, BOB, clock=60)
    place = engine.legal_moves(game.state)[0]
    tried, changes = try_moves(game, "ada", 0, [place])
    made = play.players_move(game, 0, "ada", 0, place)
    assert (tried.state, changes, tried.countdown) == (
        made.game.state,
        [made.stamped()],
        game.countdown,
    )
    assert try_moves(game, "ada", 0, []) == (game, [])


def test_a_trial_is_refused_as_a_move_would_be():
    game = table(2, BOB)
    assert refused(try_moves, game, "bob", 0, []) == "not_your_turn"
    assert refused(try_moves, game, "eve", 0, []) == "not_a_player"
    assert refused(try_moves, game, "ada", 1, []) == "stale_move"
    place = engine.legal_moves(game.state)[0]
    assert answer(game, [place, place])[1].field == "moves[1]"
