"""A bot's token, kept from one run to the next in a file that only its owner can read."""

import fcntl
import itertools
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from engine.codec.reading import decode_text

_MAX_BYTES = 4096


@contextmanager
def own_token_file(server: str, name: str, games: Collection[str]) -> Iterator[Path]:
    """The file for a name at a server, which may not exist yet.

    Copies of a bot that run side by side are one player while they play different games. A copy
    that wants the same game as another, or matchmaking as well, must be a second player to get a
    seat, so it takes the next file. Each claims its games by locks that die with its process.
    """
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    folder = state / "boardroom" / _file_name(server.partition("://")[2], server)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for copy in itertools.count(1):
        stem = _file_name(name, name) + (f".{copy}" if copy > 1 else "")
        with (folder / f"{stem}.lock").open("a") as claims:
            try:
                for claim in games or ["matchmaking"]:
                    fcntl.lockf(claims, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, int(_digest(claim), 16))
            except (BlockingIOError, PermissionError):
                continue
            yield folder / f"{stem}.token"
            return


def read_token(file: Path) -> str | None:
    """None if there is none yet. A file that others could read is made private."""
    try:
        with file.open("rb") as saved:
            token = decode_text(saved.read(_MAX_BYTES)).strip()
    except FileNotFoundError:
        return None
    if file.stat().st_mode & 0o077:
        with suppress(OSError):  # A mounted secret may be neither ours nor writable.
            file.chmod(0o600)
    return token or None


def save_token(file: Path, token: str) -> str:
    """Return the token that the file then holds, since another copy may have been quicker."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(file, "a", opener=lambda path, flags: os.open(path, flags, 0o600)) as saved:
        fcntl.flock(saved, fcntl.LOCK_EX)
        if earlier := read_token(file):
            return earlier
        saved.truncate(0)
        saved.write(f"{token}\n")
        saved.flush()
        os.fsync(saved.fileno())
    return token


def _file_name(label: str, identity: str) -> str:
    """Readable, safe on any file system, and different for each identity."""
    return "-".join([*re.findall("[A-Za-z0-9_]+", label[:60]), _digest(identity)])


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:8]
