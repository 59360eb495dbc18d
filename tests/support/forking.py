"""Starting `boardroom` by forking a process that has imported its libraries already.

Importing them is most of what a server's start costs, and the tests start over a hundred servers.
Each is still a process of its own, in its own session, and reads its settings as usual.
"""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

_LIBRARIES = (
    *("aiosqlite", "alembic.command", "argon2", "asyncpg", "fastapi_offline", "openskill.models"),
    *("sqlalchemy.ext.asyncio", "typer", "uvicorn", "websockets.server"),
    *("sqlalchemy.dialects.postgresql", "sqlalchemy.dialects.sqlite", "boardroom.wire.messages"),
)


class Forked:
    """The parts of `subprocess.Popen` that the tests use."""

    def __init__(self, arguments: Sequence[str], cwd: Path, env: Mapping[str, str], log: Path):
        self._reports, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        request = json.dumps([arguments, str(cwd), env, str(log)]).encode()
        with theirs:
            socket.send_fds(_template(), [request], [theirs.fileno()])
        self.pid = int(self._reports.recv(32))
        self.returncode: int | None = None

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            self._reports.settimeout(timeout)
            self.returncode = int(self._reports.recv(32))
            self._reports.close()
        return self.returncode

    def poll(self) -> int | None:
        try:
            return self.wait(0)
        except BlockingIOError:
            return None

    def send_signal(self, number: int) -> None:
        os.kill(self.pid, number)

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)


@cache
def _template() -> socket.socket:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        process = subprocess.Popen(command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL)
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours


def _await_fork(requests: socket.socket) -> Any:
    """Returns a request, in the new process that is to carry it out."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        request, sent, *_ = socket.recv_fds(requests, 2**18, 1)
        if not request:  # The tests are over.
            sys.exit()
        (reports,) = sent
        if os.fork():
            os.close(reports)
            continue
        requests.close()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if pid := os.fork():  # This one stays only to report how the other ends.
            os.write(reports, b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            os._exit(0)
        os.setsid()
        os.write(reports, b"%d" % os.getpid())
        os.close(reports)
        return json.loads(request)


def _run(arguments: list[str], cwd: str, env: dict[str, str], log: str) -> None:
    from boardroom.cli.main import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    with Path(log).open("ab") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
    sys.argv = ["boardroom", *arguments]
    main()


if __name__ == "__main__":
    for library in _LIBRARIES:
        import_module(library)
    _run(*_await_fork(socket.socket(fileno=int(sys.argv[1]))))
