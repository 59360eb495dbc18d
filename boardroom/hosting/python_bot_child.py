"""The process in which the arena runs a `FILE.py:FUNCTION` bot. `python_bot.py` starts it.

The file is loaded once, and the process forks for each game. So no game can affect another, and
results do not depend on which worker played what.

Questions are pickles: a seed to start a game, a `Knowledge` for each decision, and None to end it.
Answers are lines of JSON, so that nothing a bot writes is ever unpickled.
"""

import json
import os
import pickle
import random
import sys
from contextlib import suppress
from typing import BinaryIO

import engine
from boardroom.bots.house import Bot
from boardroom.hosting.bot_loader import load_bot
from boardroom.hosting.faults import BadBot, BotFault, legal_move

_STDIN, _STDOUT, _STDERR = range(3)
_LONGEST_TRACE = 4000


def main(spelling: str) -> None:
    with os.fdopen(os.dup(_STDIN), "rb") as questions, os.fdopen(os.dup(_STDOUT), "wb") as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
        os.dup2(_STDERR, _STDOUT)  # What a bot prints is its log.
        random.seed(pickle.load(questions))
        try:
            choose = load_bot(spelling)
        except BadBot as error:
            return _answer(answers, refusal=str(error))
        assert callable(choose)
        _answer(answers)
        while True:
            seed = pickle.load(questions)
            if not (child := os.fork()):
                try:
                    random.seed(seed)
                    _play(choose, questions, answers)
                finally:
                    os._exit(0)
            _answer(answers, status=os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _play(choose: Bot, questions: BinaryIO, answers: BinaryIO) -> None:
    _answer(answers)
    while known := pickle.load(questions):
        try:
            _answer(answers, choice=known.legal_moves.index(ask(choose, known)))
        except BotFault as fault:
            _answer(answers, reason=fault.reason, trace=fault.trace[-_LONGEST_TRACE:])


def ask(choose: Bot, known: engine.Knowledge) -> engine.Move:
    """A legal move from a function in this process. Raises `BotFault`."""
    try:
        answer = choose(known)
    except BaseException as error:
        raise BotFault.raised(error) from None
    return legal_move(answer, known.legal_moves)


def _answer(answers: BinaryIO, **fields: object) -> None:
    answers.write(json.dumps(fields).encode() + b"\n")
    answers.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        main(sys.argv[1])
