"""Real `boardroom` processes. The benchmarks use them too."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import httpx

from tests.support.forking import Forked, run_forked
from tests.support.ports import own_port

ROOT = Path(__file__).parents[2]
BOARDROOM = Path(sys.executable).with_name("boardroom")
METRICS_TOKEN = "for-prometheus"


def environment(**settings: object) -> dict[str, str]:
    """This process's variables without its own settings, and with BOARDROOM_* for those given."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("BOARDROOM_") and name not in ("PORT", "DATABASE_URL")
    }
    return inherited | {f"BOARDROOM_{name.upper()}": str(v) for name, v in settings.items()}


def boardroom(
    *arguments: object,
    cwd: Path | None = None,
    feed: str | bytes | None = None,
    timeout: float = 60,
    **settings: object,
) -> subprocess.CompletedProcess[Any]:
    """Run a command to its end. One on a database is forked, since it needs the whole server."""
    if "database_url" in settings and feed is None and sys.platform == "linux":
        words = list(map(str, arguments))
        return run_forked(words, cwd or Path.cwd(), environment(**settings), timeout)
    return subprocess.run(
        [BOARDROOM, *map(str, arguments)],
        cwd=cwd,
        env=environment(**settings),
        input=feed,
        capture_output=True,
        text=not isinstance(feed, bytes),
        timeout=timeout,
    )


class Server:
    """`boardroom serve` on a port that it keeps across restarts, by default without rate limits."""

    process: subprocess.Popen[bytes] | Forked

    def __init__(
        self,
        folder: Path,
        database_url: str,
        program: Sequence[str | Path] | None = None,
        **settings: object,
    ) -> None:
        self.folder, self.database_url, self.port = folder, database_url, own_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.socket_url = f"ws://127.0.0.1:{self.port}/v1/ws"
        self.settings = {"rate_limits": "off", "metrics_token": METRICS_TOKEN, **settings}
        self.program = program
        self._log = folder / f"server-{self.port}.log"

    def launch(self) -> Self:
        variables = environment(database_url=self.database_url, port=self.port, **self.settings)
        self._log.touch()
        if self.program is None and sys.platform == "linux":
            self.process = Forked(["serve"], self.folder, variables, self._log, self._log)
            return self
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [*(self.program or [BOARDROOM]), "serve"],
                cwd=self.folder,
                env=variables,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def wait_until_ready(self) -> Self:
        give_up = time.monotonic() + 90
        with httpx.Client(trust_env=False, verify=False) as http:
            while self.process.poll() is None and time.monotonic() < give_up:
                with suppress(httpx.TransportError):
                    if http.get(f"{self.url}/readyz").is_success:
                        return self
                time.sleep(0.03)
        raise AssertionError(f"the server did not become ready:\n{self.log}")

    def start(self) -> Self:
        return self.launch().wait_until_ready()

    def kill(self) -> None:
        """`kill -9`, workers included."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def restart(self) -> Self:
        self.kill()
        return self.start()

    @property
    def workers(self) -> set[int]:
        """The ids of its worker processes, whether they serve or search."""
        command = ["pgrep", "-P", str(self.process.pid), "-f", "spawn_main"]
        return set(map(int, subprocess.run(command, capture_output=True).stdout.split()))

    @property
    def log(self) -> str:
        return self._log.read_text()

    def logged(self, message: str) -> list[dict[str, Any]]:
        lines = (json.loads(line) for line in self.log.splitlines() if line.startswith("{"))
        return [line for line in lines if line["message"] == message]

    @property
    def errors(self) -> list[str]:
        """The lines of the log that tell of a fault in the server."""
        lines = self.log.splitlines()
        return [x for x in lines if not x.startswith("{") or json.loads(x)["level"] == "error"]


@contextmanager
def shared(server: Server) -> Iterator[Server]:
    """Run a server for many tests, which must not be able to affect each other through it."""
    try:
        yield server.start()
    finally:
        server.kill()
    assert server.errors == []
    # A table that one test leaves waiting would seat the players of the next.
    assert '"/v1/matchmaking"' not in server.log, "mark a test that uses matchmaking `own_server`"
