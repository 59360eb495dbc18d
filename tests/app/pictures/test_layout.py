"""What a picture shows of a game."""

from random import Random
from typing import get_args

import pytest

import engine
from app.games.commands import play
from app.games.output.update import Update
from app.pictures.layout import TASKS, lay_out
from app.pictures.shapes import Box, Name, Text
from boardroom.wire.rulesets import describe
from tests.app.games.tables import BOB, EVE, table
from tests.engine.positions import position

BANK_HOLDS_TORO = {"bank_holds": "with_two_players", "shares": {"toro": [1, 0]}}


def drawing_of(game):
    return lay_out(Update(game).shown_to(None))


def words(game):
    return [shape.words for shape in drawing_of(game).shapes if not isinstance(shape, Box)]


def after(game, name, count):
    """The words that follow a name."""
    shown = words(game)
    return shown[shown.index(name) + 1 :][:count]


def colour_at(drawing, x, y):
    boxes = (shape for shape in reversed(drawing.shapes) if isinstance(shape, Box))
    return next(b.colour for b in boxes if 0 <= x - b.x < b.width and 0 <= y - b.y < b.height)


def positions(**settings):
    """Every position of a whole game for three."""
    chance = Random(1)
    yield (game := table(3, BOB, EVE, deck=engine.shuffled_deck(chance), **settings))
    while game.status == "playing":
        move = chance.choice(engine.legal_moves(game.state))
        yield (game := play.make_move(game, 0, move, "player").game)


@pytest.mark.parametrize("ruleset", engine.RULESETS)
def test_every_square_and_price_is_shown_all_through_a_game(ruleset):
    chains = describe(engine.RULESETS[ruleset]).chains
    empty = drawing_of(table(2)).shapes
    squares = {s.words: s for s in empty if isinstance(s, Text) and s.words in engine.TILES}
    assert len(squares) == 108
    for game in list(positions(ruleset=ruleset))[::7]:
        drawing, view, shown = drawing_of(game), engine.view(game.state, None), words(game)
        for chain, seen in zip(chains, view.chains, strict=True):
            price = f"${seen.price:,}" if seen.size else "not on board"
            assert after(game, chain.name, 1) == [price]
            assert shown.count(chain.letter) == seen.size
            coloured = {
                t for t, s in squares.items() if colour_at(drawing, s.x, s.y) == chain.colour
            }
            assert coloured == set(seen.tiles)
        assert shown.count("safe") == sum(seen.safe for seen in view.chains)


def test_each_decision_is_put_to_the_seat_that_must_make_it():
    notes = {}
    for game in positions(options={"holdings": "hidden"}):
        if game.status == "playing":
            (note,) = [text for text in words(game) if text.startswith("to ")]
            assert after(game, game.seats[game.to_act].player, 1) == [note]
            notes[game.state.phase] = note
    assert (notes["place"], notes["dispose"]) == ("to place", "to sell or trade")


def test_every_phase_has_its_words():
    assert set(TASKS) == set(get_args(engine.Phase)) - {"over"}


def test_open_holdings_are_shown_and_hidden_ones_are_not():
    assert after(table(2, BOB, options={"holdings": "open"}), "bob", 1) == ["$6,000"]
    hidden = table(2, BOB, options={"holdings": "hidden"})
    assert after(hidden, "bob", 1) == ["holdings hidden"]
    assert "$6,000" not in words(hidden)


def test_a_finished_game_shows_the_standings_in_order():
    *_, game = positions(options={"holdings": "hidden"})
    names = [shape.words for shape in drawing_of(game).shapes if isinstance(shape, Name)]
    standings = game.state.result.standings
    assert names == [game.seats[each.seat].player for each in standings]
    assert after(game, names[0], 2) == ["1st", f"${standings[0].cash:,}"]
    assert "Game over" in words(game)


def test_a_waiting_game_shows_its_free_seats():
    shown = words(table(4, BOB))
    assert shown[-4:] == ["ada", "bob", "Free seat", "Free seat"]
    assert "Waiting for players" in shown


def test_an_aborted_game_keeps_its_secrets_and_waits_for_no_one():
    game = table(2, BOB, options={"holdings": "hidden"})
    shown = words(play.abort(game, 0, "operator", "operator").game)
    assert "Called off" in shown
    assert shown[-4:] == ["ada", "holdings hidden", "bob", "holdings hidden"]


def test_a_seat_that_resigned_says_so():
    game = play.players_resignation(table(3, BOB, EVE), 0, BOB.id).game
    assert after(game, "bob", 1) == ["resigned"]


def test_six_seats_fit():
    drawing = drawing_of(table(6))
    for box in (shape for shape in drawing.shapes if isinstance(shape, Box)):
        assert box.x + box.width <= drawing.width
        assert box.y + box.height <= drawing.height


def test_each_seat_names_its_team_even_while_it_is_free():
    shown = words(table(4, BOB, options={"teams": "two"}))
    assert shown[-8::2] == ["Team 1", "Team 2", "Team 1", "Team 2"]
    assert shown[-7::2] == ["ada", "bob", "Free seat", "Free seat"]


def test_a_merger_shows_what_the_bank_drew():
    state = position("T T . A A A", hand="3A", others=["10I"], deck="7G 8G", **BANK_HOLDS_TORO)
    game = play.make_move(table(2, BOB)._replace(state=state), 0, engine.Place("3A"), "player").game
    assert "Amore takes over Toro · Bank drew 7G · Move 1 · 1 tile left" in words(game)
