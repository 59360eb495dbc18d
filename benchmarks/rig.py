"""Servers to measure, and what the system says that they use. Linux only."""

import os
import resource
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.servers import BOARDROOM, METRICS_TOKEN, Server


@contextmanager
def serving(
    url: str, program: Sequence[str | Path] = (BOARDROOM,), **settings: object
) -> Iterator[Server]:
    """One process, without rate limits."""
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), url, program, **settings).launch()
        try:
            yield server.wait_until_ready()
        finally:
            server.kill()


def cpu_seconds(*roots: int) -> float:
    """The CPU time used so far by some processes and their descendants."""
    stats: dict[int, list[str]] = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            stats[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()
    family = list(roots)
    for parent in family:
        family += [pid for pid, fields in stats.items() if int(fields[1]) == parent]
    ticks = sum(int(count) for pid in family for count in stats[pid][11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def resident_kib(server: Server) -> int:
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
    return pages * resource.getpagesize() // 1024


def figures(server: Server, name: str) -> dict[str, float]:
    """The samples of `boardroom_NAME` in `/metrics`, by the values of their labels."""
    bearer = {"Authorization": f"Bearer {METRICS_TOKEN}"}
    text = httpx.get(f"{server.url}/metrics", headers=bearer, trust_env=False).text
    return {
        ",".join(sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.name == f"boardroom_{name}"
    }
