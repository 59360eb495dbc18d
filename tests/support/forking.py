"""Starting `boardroom` by forking a process that has imported its modules already.

Importing them is most of what a start costs, and the tests run hundreds of servers and commands.
Each is still a process of its own, in its own session, and reads its settings as usual.
"""

import atexit
import gc
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

_MODULES = (
    *("aiosqlite", "alembic.command", "uvloop", "websockets.server"),
    *("app.server.uvicorn_server", "boardroom.cli.main"),
)


class Forked:
    """The parts of `subprocess.Popen` that the tests use."""

    def __init__(
        self, arguments: Sequence[str], cwd: Path, env: Mapping[str, str], out: Path, err: Path
    ):
        self._reports, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        request = json.dumps([arguments, str(cwd), env, str(out), str(err)]).encode()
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


def run_forked(
    arguments: Sequence[str], cwd: Path, env: Mapping[str, str], timeout: float
) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        out, err = Path(folder, "out"), Path(folder, "err")
        process = Forked(arguments, cwd, env, out, err)
        try:
            status = process.wait(timeout)
        except TimeoutError:
            process.send_signal(signal.SIGKILL)
            raise
        return subprocess.CompletedProcess(arguments, status, out.read_text(), err.read_text())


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


def _run(arguments: list[str], cwd: str, env: dict[str, str], out: str, err: str) -> None:
    from boardroom.cli.main import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for stream, path in ((sys.stdout, out), (sys.stderr, err)):
        with Path(path).open("ab") as output:
            os.dup2(output.fileno(), stream.fileno())
    sys.argv = ["boardroom", *arguments]
    main()


if __name__ == "__main__":
    for module in _MODULES:
        import_module(module)
    gc.freeze()  # Or each fork's first collection would copy all of this one's memory.
    _run(*_await_fork(socket.socket(fileno=int(sys.argv[1]))))
