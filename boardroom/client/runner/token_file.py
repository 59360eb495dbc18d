"""A bot's tokens, kept from one run to the next in a file that only its owner can read.

Each line is `URL TOKEN`, so that a token is found only for the server that issued it. An
account's file is the same, with `USERNAME=PASSWORD` for the token.
"""

import fcntl
import itertools
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from boardroom.client.errors import ClientError
from boardroom.client.urls import server_url
from engine import Malformed
from engine.internal import decode_text

_MAX_BYTES = 2**20
_LINE = re.compile(r"""(\S+)\s+["']?(?:[Bb]earer\s+)?([A-Za-z0-9_.~=-]+)["']?(?:\s+#.*)?""")


@contextmanager
def own_token_file(
    name: str, server: str, games: Collection[str], *, rated: bool = False
) -> Iterator[Path]:
    """The file for a bot's name, which may not exist yet.

    Copies of a bot that run side by side are one player while they play different games. A copy
    that wants the same game as another, or matchmaking as well, must be a second player to get a
    seat, so it takes the next file. Each claims its games by locks that die with its process.
    A rated bot is another player than the guest of the same name.
    """
    folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "boardroom"
    # Readable, safe on any file system, and different for each name.
    label = "-".join([*re.findall("[A-Za-z0-9_]+", name[:60]), _digest(name)]) + ".rated" * rated
    for copy in itertools.count(1):
        file = folder / (f"{label}.token" if copy == 1 else f"{label}.{copy}.token")
        with _explained(file):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            claims = open(file.with_suffix(".lock"), "a", opener=_privately)  # noqa: SIM115
        with claims:
            if all(_claim(claims.fileno(), f"{server} {game}") for game in games or [""]):
                yield file
                return


def read_token(file: Path, server: str) -> str | None:
    """The server's last token, if it has one. A file that others could read is made private."""
    with _explained(file), suppress(FileNotFoundError):
        token = _tokens(_text_of(file)).get(server)
        if file.is_file() and file.stat().st_mode & 0o077:
            with suppress(OSError):  # A mounted secret may be neither ours nor writable.
                file.chmod(0o600)
        return token
    return None


def save_token(file: Path, server: str, token: str, *, after: str | None) -> str:
    """Add a token in place of the one that was read, unless another process has added one.

    Returns the token that is then in force. No line is ever removed.
    """
    with _explained(file):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(file, "r+b", opener=_privately) as saved:
            fcntl.flock(saved, fcntl.LOCK_EX)
            text = _text_of(file)
            if (theirs := _tokens(text).get(server)) and theirs != after:
                return theirs
            saved.write(f"{text.rstrip()}\n{server} {token}\n".lstrip("\n").encode())
            saved.truncate()
            saved.flush()
            os.fsync(saved.fileno())
    return token


def _text_of(file: Path) -> str:
    with file.open("rb") as saved:
        data = saved.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise Malformed("it is too large to be one")
    return decode_text(data)


def _tokens(text: str) -> dict[str, str]:
    tokens = {}
    for number, whole in enumerate(text.splitlines(), 1):
        line = whole.replace("\N{ZERO WIDTH NO-BREAK SPACE}", "").strip()
        if not line or line.startswith("#"):
            continue
        with suppress(ClientError):
            if found := _LINE.fullmatch(line):
                tokens[server_url(found[1])] = found[2]
                continue
        # The line is not shown, since it may hold a token.
        raise Malformed(f"line {number} must be a server's URL, a space, and that server's token")
    return tokens


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, Malformed) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise ClientError("bad_token_file", f"cannot use the token file {file}: {cause}") from None


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)


def _claim(lock_file: int, claim: str) -> bool:
    """Lock the one byte that stands for a claim."""
    try:
        fcntl.lockf(lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, int(_digest(claim), 16))
    except (BlockingIOError, PermissionError):
        return False
    return True


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:8]
