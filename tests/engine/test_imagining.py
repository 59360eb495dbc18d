from random import Random

import pytest

import engine
from engine.tiles import tile_set
from tests.engine.playing import played_out, random_game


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
