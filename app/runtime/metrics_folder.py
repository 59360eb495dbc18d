"""Adding up the figures of `--workers`, through files in a folder that may be cleaned away."""

import os
from contextlib import suppress
from pathlib import Path

from prometheus_client import REGISTRY, CollectorRegistry, generate_latest, values
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_losses = 0
"""The library opens new files, and counts from zero, when the name of its process changes."""


def share_if_asked() -> None:
    """Call this before any metric is made."""
    if folder := _folder():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        values.ValueClass = values.MultiProcessValue(_name)  # type: ignore[no-untyped-call]
    else:  # The library takes even an empty variable for a folder.
        values.ValueClass = values.MutexValue


def restore() -> None:
    """If this process's files are gone, it starts new ones with its next figure."""
    global _losses
    if (folder := _folder()) and not (folder / f"counter_{_name()}.db").exists():
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            mark_process_dead(_name())  # type: ignore[no-untyped-call]
            _losses += 1


def forget_worker(pid: int | None) -> None:
    with suppress(OSError):
        mark_process_dead(f"{pid}-*")  # type: ignore[no-untyped-call]


def render() -> bytes:
    if not _folder():
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def _folder() -> Path | None:
    return Path(os.environ[VARIABLE]) if os.environ.get(VARIABLE) else None


def _name() -> str:
    return f"{os.getpid()}-{_losses}"
