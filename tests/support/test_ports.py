"""Tests that run side by side must never meet on a port."""

import socket
import subprocess
import sys

from tests.support.ports import own_port
from tests.support.servers import ROOT

TWICE_ROUND = 1000


def chosen_by_the_system():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


def test_the_system_gives_nobody_a_port_of_ours():
    ours = {own_port() for _ in range(TWICE_ROUND)}
    assert ours.isdisjoint(chosen_by_the_system() for _ in range(TWICE_ROUND))


def test_another_process_gets_other_ports():
    ours = {own_port() for _ in range(TWICE_ROUND)}
    many = f"own_port() for _ in range({TWICE_ROUND})"
    code = f"from tests.support.ports import own_port; print(*({many}))"
    theirs = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).split()
    assert len(theirs) == TWICE_ROUND
    assert ours.isdisjoint(map(int, theirs))


def test_a_port_in_use_is_passed_over():
    with socket.create_server(("127.0.0.1", taken := own_port())):
        assert taken not in {own_port() for _ in range(TWICE_ROUND)}
