"""The CPU time that the house bots take over a move, and where `shark` spends it.

python -m benchmarks.bots_speed [--profile]
"""

import argparse
import cProfile
import pstats
import random
import time
from collections.abc import Iterator, Sequence
from statistics import fmean, quantiles

import engine
from boardroom.bots.house import Bot
from boardroom.bots.shark import shark
from boardroom.bots.steady import steady
from engine import Knowledge


def positions(games: int, players: int) -> Iterator[Knowledge]:
    """Those that offer a choice, from games of `steady` against itself."""
    for seed in range(games):
        deck = engine.shuffled_deck(random.Random(seed))
        state, _ = engine.new_game(engine.RULESETS["classic"], players, deck)
        while state.to_act is not None:
            known = engine.knowledge(state, state.to_act)
            if len(known.legal_moves) > 1:
                yield known
            state, _ = engine.apply(state, steady(known))


def milliseconds(bot: Bot, known: Knowledge) -> float:
    start = time.thread_time()
    bot(known)
    return 1000 * (time.thread_time() - start)


def report(name: str, times: Sequence[float]) -> None:
    slow = quantiles(times, n=100, method="inclusive")[-1]
    figures = f"mean {fmean(times):.2f}, 99th percentile {slow:.2f}, most {max(times):.2f}"
    print(f"{name}: ms of CPU time over {len(times):,} moves: {figures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--profile", action="store_true")
    given = parser.parse_args()

    random.seed(0)
    some = [*positions(10, given.players)][::15]
    if given.profile:
        with cProfile.Profile() as profile:
            for known in some[::5]:
                shark(known)
        pstats.Stats(profile).strip_dirs().sort_stats("tottime").print_stats(20)
    else:
        # Each position is timed when first met, so no cache has been warmed for it.
        report("steady", [milliseconds(steady, known) for known in positions(100, given.players)])
        report("shark", [milliseconds(shark, known) for known in some])


if __name__ == "__main__":
    main()
