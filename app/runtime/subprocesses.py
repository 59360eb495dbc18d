"""What a child process of the server does first."""

import multiprocessing
import os
import signal
import threading
from contextlib import suppress


def stop_with_parent() -> None:
    """A parent that is killed cannot stop its children, and an orphan may hold the port."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def work_in_the_background() -> None:
    """Use only the CPU time that the server and its database leave over."""
    stop_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches children too; the parent ends us.
    with suppress(AttributeError, OSError):
        os.nice(19)
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
