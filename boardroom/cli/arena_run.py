"""An arena run from start to finish. What was played before Ctrl-C is still saved and shown."""

import gzip
import json
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import engine
from boardroom.arena.entrants import check
from boardroom.arena.plan import Plan, PlayedGame
from boardroom.arena.pool import cores, on_stop_signals, play
from boardroom.arena.scoreboard import Scoreboard
from boardroom.cli.progress import progress_bar
from boardroom.cli.terminal import complain
from boardroom.errors import CannotRun
from boardroom.hosting.faults import BadBot

_INTERRUPTED = 130


def run(plan: Plan, workers: int | None, save: Path | None, *, as_json: bool) -> int:
    """Returns the exit status."""
    interruption, scoreboard, status = _Interruption(), Scoreboard(plan), 0
    try:
        for spelling in dict.fromkeys(plan.bots):
            check(spelling, plan.move_seconds)
        games = play(plan, workers or cores())
        with _saving(save, scoreboard) as keep, closing(games), progress_bar() as bar:
            for played in bar.track(games, plan.games, description="Playing"):
                with interruption.deferred():
                    keep(played)
                    for text in scoreboard.add(played):
                        bar.console.out(text, highlight=False)
    except BadBot as error:
        raise CannotRun(str(error)) from None
    except KeyboardInterrupt:
        complain(f"stopped after {scoreboard.games} of {plan.games} games")
        status = _INTERRUPTED
    except BrokenExecutor:
        complain(f"a worker process was killed, after {scoreboard.games} of {plan.games} games")
        status = 1
    finally:
        if scoreboard.games:
            print(scoreboard.as_json() if as_json else scoreboard.as_text())
    return status


class _Interruption:
    """Turns the first stop signal into `KeyboardInterrupt`, and ignores more during clean-up."""

    def __init__(self) -> None:
        self._asked = self._deferring = False
        on_stop_signals(self._ask)

    @contextmanager
    def deferred(self) -> Iterator[None]:
        self._deferring = True
        yield
        self._deferring = False
        if self._asked:
            raise KeyboardInterrupt

    def _ask(self) -> None:
        first, self._asked = not self._asked, True
        if first and not self._deferring:
            raise KeyboardInterrupt


@contextmanager
def _saving(file: Path | None, scoreboard: Scoreboard) -> Iterator[Callable[[PlayedGame], None]]:
    if file is None:
        yield lambda played: None
        return
    file = file.expanduser()
    with _writing_to(file):
        out = gzip.open(file, "wb") if file.suffix.lower() == ".gz" else file.open("wb")  # noqa: SIM115

    def keep(played: PlayedGame) -> None:
        record = engine.dump_record(played.record) | {"bots": scoreboard.seated_in(played)}
        with _writing_to(file):
            out.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
            out.flush()

    try:
        yield keep
    finally:
        with _writing_to(file):
            out.close()


@contextmanager
def _writing_to(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotRun(f"cannot write {file}: {error.strerror}") from None
