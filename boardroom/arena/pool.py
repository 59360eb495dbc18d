"""Playing a run's games in worker processes, and leaving none behind however it ends."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import islice
from multiprocessing.connection import Connection

from boardroom.arena.entrants import Entrant, entrant
from boardroom.arena.plan import Plan, PlayedGame
from boardroom.arena.referee import referee
from boardroom.hosting.process import kill_all

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_GAMES_AHEAD = 64
"""Games queued for each worker: enough that one slow game leaves no other worker idle."""

_SAFE_PATH, _OURS = "PYTHONSAFEPATH", "arena"
"""Set while workers start, or a bot named `signal.py` in the working folder would break them."""


def play(plan: Plan, workers: int) -> Generator[PlayedGame, None, None]:
    """The games, in order. Close it to stop early. Raises `BrokenExecutor` if a worker dies."""
    workers, numbers = min(workers, plan.games), iter(range(plan.games))
    os.environ.setdefault(_SAFE_PATH, _OURS)
    spawner = multiprocessing.get_context("spawn")
    worker_end, parent_end = spawner.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, spawner, _start_worker, (worker_end,))
    playing: deque[Future[PlayedGame]] = deque()
    try:
        while True:
            with _signals_deferred():
                more = islice(numbers, workers * _GAMES_AHEAD - len(playing))
                playing += [pool.submit(_play_one, plan, number) for number in more]
            if not playing:
                return
            yield playing.popleft().result()
    finally:
        parent_end.close()
        pool.shutdown()
        worker_end.close()
        _restore_path()


def cores() -> int:
    """The number of cores that this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def on_stop_signals(stop: Callable[[], None]) -> None:
    """Call `stop` on each signal to stop, except one that is ignored, as under `nohup`."""
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop())


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """A new worker inherits the blocked signals, so Ctrl-C cannot catch it half started."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _restore_path() -> None:
    """Unset `PYTHONSAFEPATH` again, so that a bot in Python finds the modules beside it."""
    if os.environ.get(_SAFE_PATH) == _OURS:
        del os.environ[_SAFE_PATH]


def _start_worker(worker_end: Connection) -> None:
    """Set up a worker to exit when `worker_end` closes, as it does when the parent ends."""

    def exit_now() -> None:
        kill_all()
        os._exit(0)

    def watch() -> None:
        worker_end.poll(None)
        exit_now()

    _restore_path()
    threading.Thread(target=watch, daemon=True).start()
    # Exit on another thread, since this one may hold the lock for starting a bot.
    on_stop_signals(lambda: threading.Thread(target=exit_now).start())
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)


def _play_one(plan: Plan, number: int) -> PlayedGame:
    return referee(plan, number, _entrants(plan))


@cache
def _entrants(plan: Plan) -> list[Entrant]:
    return [entrant(spelling, plan.move_seconds) for spelling in plan.bots]
