"""A server that cannot start says why, in one line."""

import socket

import pytest

from tests.support.ports import own_port
from tests.support.servers import boardroom


def complaint(done):
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    return line.removeprefix("boardroom: ")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port=eighty"], "--port: "),
        (["--workers=2"], "--workers needs Postgres"),
        (["--database-url=mysql://ada:hunter2@db/games"], "URL is not understood"),
        (["--database-url=postgres://ada:hunter2/games"], "host or port is not understood"),
        (["--database-url=sqlite:///no/such/folder.db"], "no such file or directory"),
        (["--database-url=postgres://ada:hunter2@127.0.0.1:{closed}/x"], "refused"),
    ],
    ids=["flag", "workers", "mysql", "no host", "no folder", "unreachable"],
)
def test_a_refusal_to_start_is_one_line_with_no_password(tmp_path, flags, cause):
    flags = [flag.format(closed=own_port()) for flag in flags]
    line = complaint(boardroom("serve", *flags, cwd=tmp_path, port=0))
    assert cause in line
    assert "hunter2" not in line
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = complaint(boardroom("serve", port=port, cwd=tmp_path))
    assert line == f"cannot listen on 127.0.0.1, port {port}: address already in use"


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (tmp_path / "boardroom.db").write_text("a diary\n" * 100)
    assert "not a database" in complaint(boardroom("serve", cwd=tmp_path, port=0))
    assert (tmp_path / "boardroom.db").read_text() == "a diary\n" * 100
