"""The game as a PettingZoo AEC environment."""

from collections.abc import Collection, Mapping
from operator import index
from random import Random
from typing import Any, ClassVar, SupportsIndex

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv

import engine
from boardroom.rl.actions import ACTION_COUNT, move_of
from boardroom.rl.encoding import ENCODING, Observation, check_encoding, observe_state
from boardroom.rl.features import HIGHEST
from boardroom.rl.rewards import REWARDS
from engine import Knowledge, Malformed, Move, Record, Rules, State
from engine.internal import DEFAULT_RULESET, check_seats, check_teams, quoted, tidy
from engine.internal import ruleset as find_ruleset


class Environment(AECEnv):  # type: ignore[misc]  # PettingZoo ships no types.
    """Agents `player_0` and on sit in seats 0 and on. Make one with `env`."""

    agents: list[str]
    rewards: dict[str, float]
    terminations: dict[str, bool]
    _state: State

    metadata: ClassVar[dict[str, Any]] = {
        "name": f"boardroom_v{ENCODING}",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, players: int, rules: Rules, reward: str, render_mode: str | None) -> None:
        super().__init__()
        check_seats(players, 0)
        check_teams(rules.options, players)
        self.rules = rules
        self._reward = REWARDS[_one_of(REWARDS, reward, "reward")]
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        # One each, since a space holds the generator with which it samples.
        self.observation_spaces = {agent: _observation_space() for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in self._seats}
        modes = self.metadata["render_modes"]
        self.render_mode = (
            None if render_mode is None else _one_of(modes, render_mode, "render_mode")
        )
        self._rng = Random()
        self._deal()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal a new game. A seed decides it, and the games of the resets that follow."""
        if seed is not None:
            self._rng = Random(index(seed))
        self._deal()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        return observe_state(self._state, self._seats[agent])

    def step(self, action: SupportsIndex | None) -> None:
        """An action that the mask rules out raises `engine.IllegalMove`, and changes nothing."""
        if self._state.result:
            if not self.agents:
                raise engine.IllegalMove("wrong_phase", "the game is over; reset() deals another")
            self._was_dead_step(action)
            return
        if action is None:
            raise Malformed("can be None only once the game is over", "action")
        move = move_of(action, self.rules)
        self._state, _ = engine.apply(self._state, move)
        self._moves.append(move)
        if result := self._state.result:
            by_seat = self._reward(result)
            self.rewards = {agent: by_seat[seat] for agent, seat in self._seats.items()}
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self._select_the_mover()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The position as text. It shows every hand, so it is for people and not for policies."""
        if self.render_mode == "ansi":
            return str(self._state)
        if self.render_mode == "human":
            print(self._state, end="\n\n")
        else:
            logger.warn("render() shows nothing unless env() is given a render_mode")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def knowledge(self, agent: str) -> Knowledge:
        """What an ordinary bot would be given in the agent's seat."""
        return engine.knowledge(self._state, self._seats[agent])

    def record(self) -> Record:
        """The game so far, to save or to analyse. It holds the deck."""
        start = self._state.turn_order[0]
        return Record(self.rules, len(self._seats), self._state.deck, start, tuple(self._moves))

    def _deal(self) -> None:
        players, deck = len(self._seats), engine.shuffled_deck(self._rng)
        self._state, _ = engine.new_game(self.rules, players, deck, self._rng.randrange(players))
        self._moves: list[Move] = []
        self.agents = [*self.possible_agents]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._select_the_mover()

    def _select_the_mover(self) -> None:
        assert self._state.to_act is not None
        self.agent_selection = self.possible_agents[self._state.to_act]


def env(
    players: int = 4,
    ruleset: str | Rules = DEFAULT_RULESET,
    *,
    options: Mapping[str, str] | None = None,
    reward: str = "rank",
    render_mode: str | None = None,
    encoding: int = ENCODING,
) -> Environment:
    """An environment with a game already dealt. Raises `engine.Malformed` for a bad argument."""
    check_encoding(encoding)
    rules = ruleset if isinstance(ruleset, Rules) else find_ruleset(str(ruleset))
    rules = rules.with_options(**{name: tidy(value) for name, value in (options or {}).items()})
    return Environment(players, rules, reward, render_mode)


def _observation_space() -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(np.zeros_like(HIGHEST), HIGHEST),
        action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8),
    )


def _one_of(choices: Collection[str], given: str, field: str) -> str:
    if (word := str(tidy(given))) not in choices:
        raise Malformed(f"{quoted(given)} is not one of {', '.join(choices)}", field)
    return word
