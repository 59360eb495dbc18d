"""A bot's own process, which is asked questions and answers each with a line."""

import codecs
import os
import re
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from boardroom.hosting.faults import BotFault
from engine.internal import quoted

MAX_ANSWER_BYTES = 2**16
MAX_LOG_BYTES = 2**20
"""How much a bot may write to standard error during one decision."""

_GRACE_SECONDS = 1.0
_LONGEST_WAIT = 3600.0
_STDERR = 2
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""What a terminal might obey, apart from tabs and newlines."""

_running: set["BotProcess"] = set()
_starting = threading.Lock()


def kill_all() -> None:
    """For a process that is about to exit: kill every bot that it has, and let no more start."""
    _starting.acquire()
    for process in [*_running]:
        process.kill()


class BotProcess:
    """Nothing that the process does can block its caller past a deadline, or fill its memory.

    Its standard error is passed on to ours, as plain text. One thread at a time may use it,
    except for `kill`.
    """

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        try:
            with _starting:
                self._process = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                    env={**os.environ, **environment},
                    # In a group of its own, whatever it starts can be ended with it.
                    start_new_session=True,
                )
                _running.add(self)
        except OSError as error:
            raise BotFault(f"could not be started: {error.strerror}") from None
        questions, answers, log = self._process.stdin, self._process.stdout, self._process.stderr
        assert questions
        assert answers
        assert log
        self._questions, self._answers, self._log = questions, answers, log
        os.set_blocking(questions.fileno(), False)
        self._pipes = selectors.PollSelector()
        self._pipes.register(answers, selectors.EVENT_READ)
        self._pipes.register(log, selectors.EVENT_READ)
        self._unsent = self._heard = b""
        self._asked, self._logged = False, 0
        self._log_text = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    @property
    def ended(self) -> bool:
        return self._answers.closed

    def ask(self, question: bytes, seconds: float) -> bytes:
        """The next line that is not blank. After a `BotFault`, the process is gone."""
        if self.ended:
            raise BotFault("has been stopped")
        deadline, self._logged = time.monotonic() + seconds, 0
        try:
            if self._asked:  # What it writes before the first question is taken for its answer.
                self._exchange(0)
            self._asked = True
            if self._heard:
                raise BotFault(f"wrote {shown(self._heard)} unasked; log to standard error")
            self._unsent = question
            self._pipes.register(self._questions, selectors.EVENT_WRITE)
            while self._unsent or b"\n" not in self._heard:
                if (left := deadline - time.monotonic()) <= 0:
                    hint = "; end each move with a newline" if self._heard else ""
                    raise BotFault(f"gave no answer within {seconds:g} s{hint}")
                self._exchange(min(left, _LONGEST_WAIT))
        except BaseException:
            self.end()
            raise
        line, _, rest = self._heard.partition(b"\n")
        self._heard = rest.lstrip()
        return line

    def close(self) -> None:
        """Close its input, give it a moment to finish, and end whatever is left of it."""
        if self.ended:
            return
        try:
            self._questions.close()
            self._pipes.unregister(self._answers)
            deadline = time.monotonic() + _GRACE_SECONDS
            with suppress(BotFault):
                while self._pipes.get_map() and (left := deadline - time.monotonic()) > 0:
                    self._exchange(left)
        finally:
            self.end()

    def end(self) -> None:
        """Like `close`, with no moment's grace."""
        self.kill()
        self._process.wait()
        _running.discard(self)
        for pipe in (self._pipes, self._questions, self._answers, self._log):
            pipe.close()

    def kill(self) -> None:
        """From any thread: make a waiting `ask` fail at once. `close` must still be called."""
        if self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _exchange(self, seconds: float) -> None:
        ready = [key.fileobj for key, _ in self._pipes.select(seconds)]
        if self._log in ready:
            self._pass_on_log()
        if self._questions in ready:
            self._send()
        if self._answers in ready:
            self._listen()

    def _send(self) -> None:
        try:
            self._unsent = self._unsent[self._questions.write(self._unsent) or 0 :]
        except BrokenPipeError:
            self._unsent = b""  # What it wrote, or how it ended, will say more than this does.
        if not self._unsent:
            self._pipes.unregister(self._questions)

    def _listen(self) -> None:
        if not (data := self._answers.read(MAX_ANSWER_BYTES)):
            self.kill()
            raise BotFault(ending(self._process.wait()))
        self._heard = (self._heard + data).lstrip()
        if len(self._heard) > MAX_ANSWER_BYTES:
            raise BotFault(f"flooded its output, starting with {shown(self._heard)}")

    def _pass_on_log(self) -> None:
        if not (data := self._log.read(MAX_ANSWER_BYTES)):
            self._pipes.unregister(self._log)
        self._logged += len(data)
        if self._logged > MAX_LOG_BYTES:
            raise BotFault(f"printed over {MAX_LOG_BYTES // 2**20} MiB during one decision")
        text = self._log_text.decode(data.replace(b"\r\n", b"\n"))
        data = _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text).encode()
        with suppress(OSError):
            while data:
                data = data[os.write(_STDERR, data) :]


def shown(output: bytes) -> str:
    return quoted(output.partition(b"\n")[0].decode(errors="backslashreplace").strip(), 80)


def ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"ended on signal {-status} ({signal.strsignal(-status)})"
