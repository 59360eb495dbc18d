"""A `FILE.py:FUNCTION` bot, kept in a process of its own, away from the deck and the arena."""

import json
import pickle
import sys
from collections.abc import Mapping
from typing import Any

import engine
from boardroom.hosting import python_bot_child
from boardroom.hosting.faults import BadBot, BotFault
from boardroom.hosting.process import BotProcess, ending, shown

_SECONDS_TO_LOAD = 60.0


class RunningFunction(BotProcess):
    """`load` it, and then for each game `begin`, `decide` and `finish`. All raise `BotFault`."""

    def __init__(self, spelling: str, seconds: float, environment: Mapping[str, str]) -> None:
        # -P: a file in the working folder must not displace a module. -u: a print shows at once.
        super().__init__([sys.executable, "-Pum", python_bot_child.__name__, spelling], environment)
        self._seconds = seconds

    def load(self) -> None:
        """Raises `BadBot` if the file or its function is at fault."""
        if refusal := self._ask(0, max(self._seconds, _SECONDS_TO_LOAD)).get("refusal"):
            self.end()
            raise BadBot(refusal)

    def begin(self, seed: int) -> None:
        self._ask(seed, max(self._seconds, _SECONDS_TO_LOAD))

    def decide(self, known: engine.Knowledge) -> engine.Move:
        answer = self._ask(known, self._seconds)
        if "status" in answer:
            self.end()
            raise BotFault(ending(answer["status"]))
        if (choice := answer.get("choice")) not in range(len(known.legal_moves)):
            self.end()
            raise BotFault("answered out of turn; has it forked?")
        return known.legal_moves[int(choice)]

    def finish(self) -> None:
        self._ask(None, self._seconds)

    def _ask(self, question: object, seconds: float) -> Any:
        line = self.ask(pickle.dumps(question), seconds)
        try:
            answer = json.loads(line)
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            self.end()
            raise BotFault(f"wrote {shown(line)} to the arena's own pipe")
        if "reason" in answer:
            raise BotFault(answer["reason"], answer.get("trace", ""))
        return answer
