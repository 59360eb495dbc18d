"""However a run ends, no process outlives it."""

import json
import os
import select
import signal
import subprocess
from contextlib import suppress

import pytest

from tests.support.servers import BOARDROOM

STUCK = """
import ctypes, os, signal, subprocess, sys
def choose(known):
    if known.seat == 0:
        return known.legal_moves[0]
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)
    with open("alive", "w") as alive:
        subprocess.Popen(["sleep", "600"], stdout=alive)
        print(os.getpgrp(), file=alive, flush=True)
        ctypes.PyDLL(None).sleep(600)
"""
"""In the second game, it and a child of its own hold the pipe `alive` open, and hang."""

STOPS = {
    "Ctrl-C": (os.killpg, signal.SIGINT),
    "terminated": (os.kill, signal.SIGTERM),
    "killed": (os.kill, signal.SIGKILL),
}


@pytest.mark.parametrize(("send", "stop"), STOPS.values(), ids=STOPS)
def test_a_stopped_run_keeps_its_games_and_leaves_no_process(tmp_path, send, stop):
    (tmp_path / "stuck.py").write_text(STUCK)
    os.mkfifo(tmp_path / "alive")
    os.mkfifo(tmp_path / "saved")
    options = "--games 4 --workers 1 --move-seconds 600 --json --save saved"
    run = subprocess.Popen(
        [BOARDROOM, "arena", "stuck.py:choose", "steady", *options.split()],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with (tmp_path / "saved").open() as saved, (tmp_path / "alive").open() as alive:
        bots_group = int(alive.readline())
        try:
            assert json.loads(saved.readline())["bots"] == ["stuck.py:choose", "steady"]
            send(run.pid, stop)
            # Each pipe ends only when every process that holds it has gone.
            output, errors = run.communicate(timeout=30)
            assert select.select([alive], [], [], 30)[0]
            assert alive.read() == ""
        except BaseException:
            for group in (run.pid, bots_group):
                with suppress(ProcessLookupError):
                    os.killpg(group, signal.SIGKILL)
            raise
    if stop != signal.SIGKILL:
        assert (run.returncode, errors) == (130, "boardroom: stopped after 1 of 4 games\n")
        assert json.loads(output)["games"] == 1
