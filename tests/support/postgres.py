"""A scratch Postgres that a test can crash or freeze. The benchmarks use it too."""

import atexit
import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from tests.support.ports import own_port


def programs() -> Path | None:
    """The folder of Postgres's programs, or None. Debian keeps them off the PATH."""
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = shutil.which("initdb") or max(debian, key=lambda p: float(p.parts[-3]), default=None)
    return Path(found).resolve().parent if found else None


def _program(name: str) -> str:
    folder = programs()
    assert folder, "Postgres is not installed"
    return str(folder / name)


def client(program: str, *arguments: str | Path, feed: str | None = None) -> str:
    """Run one of Postgres's client programs, and return what it prints."""
    command = [_program(program), *arguments]
    done = subprocess.run(command, input=feed, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, own_port()

    def run(self, program: str, *arguments: str) -> None:
        user = "postgres" if os.geteuid() == 0 else None  # Postgres will not run as root.
        command = [_program(program), *arguments]
        done = subprocess.run(command, user=user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def start(self, *settings: str) -> None:
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1"
        options += "".join(f" -c {setting}" for setting in settings)
        self.run("pg_ctl", "--pgdata=data", "--log=log", "--wait", "-o", options, "start")

    @property
    def pid(self) -> int:
        return int((self.folder / "data/postmaster.pid").read_text().split()[0])

    def crash(self) -> None:
        self.run("pg_ctl", "--pgdata=data", "--mode=immediate", "stop")

    def promote(self) -> None:
        self.run("pg_ctl", "--pgdata=data", "--wait", "promote")

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Stop every process of the cluster, leaving its connections open and silent."""
        postmaster = self.pid
        os.kill(postmaster, signal.SIGSTOP)
        children = subprocess.run(["pgrep", "-P", str(postmaster)], capture_output=True).stdout
        family = [*map(int, children.split()), postmaster]
        try:
            _signal_each(family, signal.SIGSTOP)
            yield
        finally:
            _signal_each(family, signal.SIGCONT)

    def url(self, name: str) -> str:
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def new_database(self) -> str:
        name = f"test_{uuid.uuid4().hex}"
        self.sql(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def sql(self, url: str, statements: str) -> list[str]:
        """Run statements with psql, and return the lines that they print."""
        flags = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"]
        return client("psql", *flags, url, feed=statements).splitlines()


def _signal_each(pids: list[int], number: int) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _postgres_owns(folder: str) -> None:
    if os.geteuid() == 0:
        shutil.chown(folder, "postgres")


@cache
def _empty_cluster() -> Path:
    """Copying one is several times quicker than `initdb`."""
    _postgres_owns(folder := tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    Cluster(Path(folder)).run(
        "initdb", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"
    )
    return Path(folder, "data")


@contextmanager
def scratch_cluster(standby_of: Cluster | None = None) -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory() as folder:
        _postgres_owns(folder)
        cluster = Cluster(Path(folder))
        if standby_of:
            flags = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--pgdata=data"]
            cluster.run("pg_basebackup", *flags, "--dbname", standby_of.url("postgres"))
        else:
            subprocess.run(["cp", "-pR", _empty_cluster(), folder], check=True)
        cluster.start()
        try:
            yield cluster
        finally:
            if (cluster.folder / "data/postmaster.pid").exists():
                cluster.crash()
