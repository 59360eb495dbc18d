from hashlib import sha256
from random import Random

import numpy as np
import pytest

import engine
from boardroom import rl
from boardroom.rl.encoding import observe_state
from boardroom.rl.features import HIGHEST
from engine import RULESETS, TILES, Buy, ChooseDefunct, Dispose, Found, Malformed, Place
from tests.boardroom.bots.games import odd_positions
from tests.engine.playing import random_game, with_other_tiles
from tests.engine.positions import TWO_SAFE_CHAINS, play, position
from tests.support.records import RECORDS

MERGERS = RULESETS["mergers"]


@pytest.fixture(scope="module")
def states():
    return [*odd_positions(every=9), *(random_game(seed)[-1].state for seed in range(10))]


def as_bytes(observation):
    return observation["observation"].astype("<f4").tobytes() + observation["action_mask"].tobytes()


def parts_seen(state, seat):
    return rl.parts_of(rl.observe(engine.knowledge(state, seat))["observation"])


def tiles_on(plane):
    return " ".join(TILES[square] for square in np.flatnonzero(plane))


@pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)
def test_actions_and_moves_match_one_to_one(rules):
    actions = range(rl.ACTION_COUNT)
    assert [rl.action_of(rl.move_of(action, rules), rules) for action in actions] == [*actions]


@pytest.mark.parametrize("action", [-1, 551, 3.0, "3", None, np.array([1, 2])])
def test_what_is_no_action_is_refused(action):
    with pytest.raises(Malformed, match="action: must be a whole number from 0 to 550, not "):
        rl.move_of(action, MERGERS)


@pytest.mark.parametrize("move", [Found("luxor"), Dispose(0, 1), Buy(["toro"] * 4), "3C"])
def test_a_move_that_is_never_legal_has_no_action(move):
    with pytest.raises(Malformed, match="is never a move in Mergers"):
        rl.action_of(move, MERGERS)


def test_the_mask_is_exactly_the_legal_moves(states):
    assert len({state.phase for state in states}) == 7
    for state in states:
        for seat in range(state.players):
            allowed = np.flatnonzero(observe_state(state, seat)["action_mask"])
            legal = engine.legal_moves(state) if seat == state.to_act else ()
            assert {rl.move_of(action, state.rules) for action in allowed} == set(legal)


def test_an_observation_follows_from_knowledge_and_is_within_its_bounds(states):
    for number, state in enumerate(states):
        for seat in {state.turn, number % state.players}:
            seen = observe_state(state, seat)
            assert as_bytes(seen) == as_bytes(rl.observe(engine.knowledge(state, seat)))
            assert ((seen["observation"] >= 0) & (seen["observation"] <= HIGHEST)).all()


def test_states_that_differ_only_in_secrets_look_the_same(states):
    rng, differing = Random(0), 0
    for state in states:
        other = with_other_tiles(state, seat := rng.randrange(state.players), rng)
        differing += other.hands != state.hands
        assert as_bytes(observe_state(other, seat)) == as_bytes(observe_state(state, seat))
    assert differing > 0.9 * len(states)


def test_the_squares():
    state = position(TWO_SAFE_CHAINS + "    . . . . . . . . . . . #", hand="1D 12I")
    parts = parts_seen(state, 0)
    assert [tiles_on(parts["chain_tiles"][chain]) for chain in (2, 3)] == ["", "1E 2E"]
    assert tiles_on(parts["dead"]) == " ".join(f"{column}B" for column in range(1, 12))
    assert (tiles_on(parts["merging"]), tiles_on(parts["founding"])) == ("1D 2D", "11F 12E 12G")
    assert (tiles_on(parts["loose"]), tiles_on(parts["hand"])) == ("12F", "1D 12I")
    assert parts["hand"][11, 8] == 1


def test_a_merger_is_seen_from_the_observers_seat_in_turn_order():
    state = position(
        TWO_SAFE_CHAINS,
        hand="1D",
        shares={"amore": [0, 5, 0], "toro": [1, 2, 3]},
        cash=[1000, 2000, 3000],
        turn_order=(0, 2, 1),
        split="exact",
    )
    state, _ = play(state, Place("1D"))
    parts = {name: part.tolist() for name, part in parts_seen(state, 1).items()}
    assert [round(25 * held[0]) for held in parts["shares"]] == [2, 1, 3, 0, 0, 0]
    assert parts["cash"] == pytest.approx([0.65, 0.1, 0.3, 0, 0, 0])
    assert parts["size"] == pytest.approx([11 / 40, 11 / 40, 0, 2 / 40, 0, 0, 0])
    assert parts["price"] == pytest.approx([7 / 12, 7 / 12, 0, 3 / 12, 0, 0, 0])
    assert parts["bank"] == pytest.approx([19 / 25, 1, 1, 20 / 25, 1, 1, 1])
    flags = {
        "safe": [0, 1],
        "in_merger": [1, 3],
        "survivor": [1],
        "defunct": [3],
        "settled": [],
        "seated": [0, 1, 2],
        "turn": [1],
        "to_dispose": [0],
        "resigned": [],
        "phase": [4],
        "options": [2],
        "can_end_game": [],
    }
    assert {name: np.flatnonzero(parts[name]).tolist() for name in flags} == flags
    assert tiles_on(parts["last_tile"]) == "1D"


def test_parts_of_a_batch_keep_its_shape_and_anything_else_is_refused():
    assert rl.parts_of(np.zeros((5, rl.FEATURE_COUNT)))["shares"].shape == (5, 6, 7)
    with pytest.raises(Malformed, match=r'such as observation\["observation"\]'):
        rl.parts_of(rl.env().last()[0])


def test_encoding_1_never_changes():
    """If this fails, trained policies would break. Offer the change as a new encoding."""
    landmarks = {
        0: Place("1A"),
        107: Place("12I"),
        108: Found("toro"),
        128: ChooseDefunct("imperative"),
        130: Dispose(1, 0),
        155: Dispose(0, 2),
        311: Buy(),
        320: Buy(["toro", "lucius"]),
        550: Buy(["imperative"] * 3, end_game=True),
    }
    assert {action: rl.move_of(action, MERGERS) for action in landmarks} == landmarks
    digest = sha256()
    for record in RECORDS[::3]:
        for state in engine.positions(engine.load_record(record)):
            digest.update(as_bytes(observe_state(state, state.turn_order[0])))
    assert (rl.ENCODING, digest.hexdigest()[:16]) == (1, "03fca33f0bf0aed8")
