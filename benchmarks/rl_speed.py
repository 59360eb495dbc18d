"""What a step of the training environment costs, beside the engine's own work for a move.

    python -m benchmarks.rl_speed

Both sides play random games of every ruleset and table size, and take turns within one run.
"""

import statistics
import time
from collections.abc import Callable
from itertools import product
from random import Random
from typing import Annotated

import typer

import engine
from boardroom.rl import Environment, env


def main(rounds: Annotated[int, typer.Option(min=1)] = 21, seed: int = 1) -> None:
    rng = Random(seed)
    tables = [env(players, rules) for players, rules in product(range(2, 7), engine.RULESETS)]
    timings = [
        [_seconds_a_move(play, tables, rng) for play in (_engine_game, _environment_game)]
        for _ in range(rounds)
    ]
    move, step = (1e6 * statistics.median(column) for column in zip(*timings, strict=True))
    ratio = statistics.median(step / move for move, step in timings)
    print(f"list the moves, pick one, apply it: {move:.1f} µs")
    print(f"last(), pick from the mask, step(): {step:.1f} µs, or {ratio:.1f} times as much")


def _seconds_a_move(
    play: Callable[[Environment, Random], int], tables: list[Environment], rng: Random
) -> float:
    began = time.process_time()
    moves = sum(play(table, rng) for table in tables)
    return (time.process_time() - began) / moves


def _engine_game(table: Environment, rng: Random) -> int:
    state, _ = engine.new_game(table.rules, table.max_num_agents, engine.shuffled_deck(rng))
    while moves := engine.legal_moves(state):
        state, _ = engine.apply(state, rng.choice(moves))
    return state.move_number


def _environment_game(table: Environment, rng: Random) -> int:
    table.reset(seed=rng.getrandbits(32))
    moves = 0
    for _ in table.agent_iter():
        observation, _, over, _, _ = table.last()
        legal = observation["action_mask"].nonzero()[0]
        table.step(None if over else legal[rng.randrange(len(legal))])
        moves += not over
    return moves


if __name__ == "__main__":
    typer.run(main)
