"""Several processes on one port. Each is a replica like any other."""

import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
import time
from multiprocessing.process import BaseProcess

from app.runtime import metrics_folder
from app.runtime.subprocesses import stop_with_parent
from app.settings import Settings

log = logging.getLogger(__name__)

_SECONDS_TO_STOP = 9.5


def supervise(settings: Settings, listening: socket.socket) -> None:
    """Keep the workers running until told to stop. uvicorn's own cannot run our server class."""
    stopping = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopping.set())

    def start() -> BaseProcess:
        spawner = multiprocessing.get_context("spawn")
        worker = spawner.Process(target=_work, args=(settings, listening))
        worker.start()
        return worker

    with tempfile.TemporaryDirectory(
        prefix="boardroom-metrics-", ignore_cleanup_errors=True
    ) as folder:
        os.environ[metrics_folder.VARIABLE] = folder
        workers = [start() for _ in range(settings.workers)]
        while not stopping.wait(0.25):
            for number, worker in enumerate(workers):
                if not worker.is_alive():
                    log.warning("a worker died", extra={"facts": {"exit_code": worker.exitcode}})
                    metrics_folder.forget_worker(worker.pid)
                    workers[number] = start()
        listening.close()
        deadline = time.monotonic() + settings.drain_seconds + _SECONDS_TO_STOP
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))
            worker.kill()


def _work(settings: Settings, listening: socket.socket) -> None:
    from app.server.uvicorn_server import run

    stop_with_parent()
    run(settings, listening)
