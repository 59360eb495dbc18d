import copy
import pickle
import subprocess
import sys
import warnings
from random import Random

import numpy as np
import pytest

import engine
from boardroom import rl
from boardroom.rl.rewards import by_cash, by_rank
from engine import IllegalMove, Malformed, Result, Standing

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # PettingZoo's checks import parts of it that are deprecated.
    from pettingzoo.test import api_test, seed_test


def play_out(env, rng):
    """Each agent's last reward. All those before it are 0."""
    rewards = {}
    for agent in env.agent_iter():
        seen, reward, over, cut_short, _ = env.last()
        assert not cut_short
        assert over or reward == 0
        rewards[agent] = reward
        env.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))
    return rewards


# PettingZoo's own games with a mask have a Dict space too, and are excused from these by name.
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("ruleset", engine.RULESETS)
@pytest.mark.parametrize("players", range(2, 7))
def test_it_passes_pettingzoos_own_checks(players, ruleset):
    api_test(rl.env(players, ruleset))
    seed_test(lambda: rl.env(players, ruleset), num_cycles=30)


def test_a_seed_decides_a_run_of_different_games():
    def decks(seed):
        env = rl.env()
        return [env.reset(seed=each) or env.record().deck for each in (seed, None, None)]

    assert decks(1) == decks(np.int64(1))
    assert len({*decks(1), *decks(2)}) == 6


@pytest.mark.parametrize(("name", "reward"), [("rank", by_rank), (" Cash", by_cash)])
def test_the_rewards_are_those_of_the_game_that_it_records(name, reward):
    env = rl.env(3, "Too Big To Fail", options={"holdings": "Hidden"}, reward=name)
    env.reset(seed=5)
    rewards = play_out(env, Random(0))
    record = engine.load_record(engine.dump_record(env.record()))
    assert record.rules.options.holdings == "hidden"
    expected = reward(engine.replay(record).result)
    assert rewards == {f"player_{seat}": expected[seat] for seat in range(3)}
    with pytest.raises(IllegalMove, match=r"reset\(\) deals another"):
        env.step(None)


def test_ties_share_their_places_and_cash_counts_from_the_mean():
    finishes = [(2, 50_000, 1), (0, 30_000, 2), (3, 30_000, 2), (1, 10_000, 4)]
    result = Result("declared", tuple(Standing(*finish, 0, 0) for finish in finishes))
    assert by_rank(result) == {2: 1, 0: 0, 3: 0, 1: -1}
    assert by_cash(result) == {2: 2, 0: 0, 3: 0, 1: -2}


def test_partners_get_their_teams_reward():
    finishes = [(1, 50_000, 1), (3, 20_000, 1), (0, 40_000, 3), (2, 10_000, 3)]
    result = Result("declared", tuple(Standing(*each, 0, 0, team=each[0] % 2) for each in finishes))
    assert by_rank(result) == {0: -1, 1: 1, 2: -1, 3: 1}
    assert by_cash(result) == {0: -0.5, 1: 0.5, 2: -0.5, 3: 0.5}


@pytest.mark.parametrize(
    ("players", "options", "rewards"),
    [
        (2, {"bonuses": "three", "bank_holds": "with_two_players"}, [-1, 1]),
        (6, {"teams": "three"}, [-1, -1, 0, 0, 1, 1]),
    ],
)
def test_the_printed_editions_options_play_with_the_same_spaces(players, options, rewards):
    env = rl.env(players, options=options)
    env.reset(seed=0)
    assert rl.env().observation_space("player_0").contains(env.last()[0])
    assert sorted(play_out(env, Random(0)).values()) == rewards
    assert engine.dump_record(env.record())["options"] == options


def test_the_agent_to_act_is_shown_what_a_bot_in_its_seat_would_be():
    env, rng = rl.env(), Random(0)
    env.reset(seed=0)
    for agent in env.agent_iter(120):
        known, seen = env.knowledge(agent), env.last()[0]
        assert agent == f"player_{known.view.to_act}"
        assert all(np.array_equal(seen[key], part) for key, part in rl.observe(known).items())
        env.step(rl.action_of(rng.choice(known.legal_moves), env.rules))


@pytest.mark.parametrize(
    ("action", "error"), [(550, IllegalMove), (-1, Malformed), (None, Malformed)]
)
def test_a_bad_action_is_refused_and_changes_nothing(action, error):
    env = rl.env(render_mode="ansi")
    before = env.render(), env.agent_selection, env.record()
    with pytest.raises(error):
        env.step(action)
    assert (env.render(), env.agent_selection, env.record()) == before


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_by_itself(clone):
    env = rl.env()
    other = clone(env)
    assert play_out(env, Random(1)) == play_out(other, Random(1))
    assert env.record() == other.record()


def test_rendering(capsys):
    env = rl.env(render_mode="human")
    env.reset(seed=0)
    env.step(env.last()[0]["action_mask"].argmax())
    states = list(engine.positions(env.record()))
    assert capsys.readouterr().out == f"{states[0]}\n\n{states[1]}\n\n"
    with pytest.warns(UserWarning, match="render_mode"):
        rl.env().render()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"players": 7}, "players: must be from 2 to 6, not 7"),
        ({"options": {"teams": "three"}}, "players: three teams need 6 players, not 4"),
        ({"ruleset": "chess"}, "'chess' is not a ruleset"),
        ({"options": {"splits": "exact"}}, "splits: is not an option"),
        ({"reward": "wins"}, "reward: 'wins' is not one of rank, cash"),
        ({"render_mode": "rgb_array"}, "render_mode: 'rgb_array' is not one of ansi, human"),
        ({"encoding": 2}, "encoding: must be 1, the one that this Boardroom has, not 2"),
    ],
)
def test_a_bad_argument_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(Malformed, match=cause):
        rl.env(**arguments)


def test_nothing_else_needs_the_extra_and_this_says_how_to_get_it():
    code = """
import sys
sys.modules.update(numpy=None, gymnasium=None, pettingzoo=None)
import boardroom.analysis, boardroom.cli.arena_run, boardroom.cli.commands, boardroom.client
import boardroom.rl
"""
    failed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "boardroom.rl needs numpy; install Boardroom with its `rl` extra" in failed.stderr
