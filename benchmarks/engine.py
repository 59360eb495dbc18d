"""What the engine's work costs, in copies of a frozen dataclass.

    python -m benchmarks.engine

One `dataclasses.replace` of a frozen value with 16 fields is the plain way to make a new immutable
state. It is timed beside each job, so the ratios carry from one machine to another far better than
the rates do. Every round has new games. Making them warms the engine's caches for `replay`;
`playout` meets its games for the first time.
"""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import make_dataclass, replace
from itertools import cycle
from random import Random
from typing import Annotated, Any

import typer

import engine
from engine.internal import dump_snapshot, load_snapshot

_Yardstick = make_dataclass("_Yardstick", [f"field{n}" for n in range(16)], frozen=True)
_COPIES = 10_000


def main(
    rounds: Annotated[int, typer.Option(min=1)] = 7,
    games: Annotated[int, typer.Option(min=1, help="Games in each round.")] = 30,
    seed: int = 1,
) -> None:
    """Time the engine on random games of every ruleset and table size."""
    rng = Random(seed)
    timings: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for _ in range(rounds):
        for name, job in _jobs(games, rng).items():
            timings[name].append((_seconds_each(job), _seconds_each(_copy)))
    print(f"{'median of ' + str(rounds) + ' rounds':<44}{'copies':>8}{'a second':>12}")
    for name, pairs in timings.items():
        copies = statistics.median(job / copy for job, copy in pairs)
        rate = 1 / statistics.median(job for job, _ in pairs)
        print(f"{name:<44}{copies:>8.1f}{rate:>12,.0f}")


def _jobs(games: int, rng: Random) -> dict[str, Callable[[], int]]:
    """Each job says how many times it did its work."""
    records = [_play_out(record, rng) for record in _new_records(games, rng)]
    unplayed = _new_records(games, rng)
    positions = [position for record in records for position in _positions(record)]
    sent = [engine.dump(move) for record in records for move in record.moves]
    known = [engine.knowledge(*position) for position in positions[::10]]
    return {
        "replay: apply a move": lambda: sum(engine.replay(r).move_number for r in records),
        "playout: list the moves, pick one, apply it": lambda: sum(
            len(_play_out(record, rng).moves) for record in unplayed
        ),
        "a seat's view": _each(positions, lambda position: engine.view(*position)),
        "a seat's view, as JSON": _each(positions, lambda p: engine.to_json(engine.view(*p))),
        "load a move from parsed JSON": _each(sent, engine.load_move),
        "dump and load a snapshot": _each([state for state, _ in positions], _round_trip),
        "imagine a state": _each(known, lambda knowledge: engine.imagine(knowledge, rng)),
    }


def _new_records(games: int, rng: Random) -> list[engine.Record]:
    return [
        engine.Record(rules, players, engine.shuffled_deck(rng))
        for _, rules, players in zip(
            range(games), cycle(engine.RULESETS.values()), cycle(range(2, 7)), strict=False
        )
    ]


def _play_out(record: engine.Record, rng: Random) -> engine.Record:
    state, _ = engine.new_game(record.rules, record.players, record.deck)
    played = []
    while moves := engine.legal_moves(state):
        played.append(move := rng.choice(moves))
        state, _ = engine.apply(state, move)
    return replace(record, moves=tuple(played))


def _positions(record: engine.Record) -> list[tuple[engine.State, int]]:
    """The state before each move, and the seat whose turn it is."""
    state, _ = engine.new_game(record.rules, record.players, record.deck)
    positions = []
    for move in record.moves:
        positions.append((state, state.turn))
        state, _ = engine.apply(state, move)
    return positions


def _round_trip(state: engine.State) -> engine.State:
    return load_snapshot(dump_snapshot(state), state.rules, state.deck)


def _each(items: Sequence[Any], work: Callable[[Any], object]) -> Callable[[], int]:
    def job() -> int:
        for item in items:
            work(item)
        return len(items)

    return job


def _copy() -> int:
    value = _Yardstick(*range(16))
    for number in range(_COPIES):
        value = replace(value, field0=number)
    return _COPIES


def _seconds_each(job: Callable[[], int]) -> float:
    began = time.process_time()
    count = job()
    return (time.process_time() - began) / count


if __name__ == "__main__":
    typer.run(main)
