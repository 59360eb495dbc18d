"""Reading variables as hosting platforms set them. It imports little, for the probe."""

import difflib
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from boardroom.errors import CannotRun

PREFIX = "BOARDROOM_"
MAX_FILE_BYTES = 64 * 1024

_SET_BY_HOSTS = ("port", "database_url")
_NOT_THE_SERVERS = ("BOARDROOM_SEED", "BOARDROOM_KEY")
"""The arena gives the first to a bot, and the example bridge reads the second."""
# For each Service called `boardroom` or `boardroom-anything`, Kubernetes sets a family of these.
_SERVICE_LINK = re.compile(r"\w*(_SERVICE_(HOST|PORT)\w*|_PORT_\d+_\w+)=|\w*PORT=(tcp|udp|sctp)://")


class Found(NamedTuple):
    variable: str
    value: str


def variables_for(setting: str) -> list[str]:
    """Those that can give a setting. The first that is set wins."""
    names = [PREFIX + setting.upper(), *[setting.upper()] * (setting in _SET_BY_HOSTS)]
    return [name + suffix for name in names for suffix in ("", "_FILE")]


def find(setting: str) -> Found | None:
    given = _given()
    for name in variables_for(setting):
        if value := given.get(name):
            return Found(name, _read_file(name, value) if name.endswith("_FILE") else value)
    return None


def refuse_unknown(settings: Collection[str]) -> None:
    """A misspelt variable would leave its default in force, and that may be an empty database."""
    known = _variables_for_all(settings)
    for name in _given():
        if name.startswith(PREFIX) and name not in (*known, *_NOT_THE_SERVERS):
            raise CannotRun(f"{name} is not a setting; the nearest is {_nearest(name, known)}")


def overridden_files(settings: Collection[str]) -> Iterator[str]:
    """A warning for each `_FILE` variable that is not read, since the plain one is set too."""
    given = _given()
    for name in _variables_for_all(settings):
        if name in given and f"{name}_FILE" in given:
            yield f"{name}_FILE is ignored, since {name} is set"


def _variables_for_all(settings: Collection[str]) -> list[str]:
    return [name for setting in settings for name in variables_for(setting)]


def _nearest(name: str, known: list[str]) -> str:
    ours = [each.removeprefix(PREFIX) for each in known if each.startswith(PREFIX)]
    plain = [each for each in ours if each.endswith("_FILE") == name.endswith("_FILE")]
    return PREFIX + difflib.get_close_matches(name.removeprefix(PREFIX), plain, 1, 0)[0]


def _given() -> dict[str, str]:
    tidied = ((name.upper(), value.strip()) for name, value in os.environ.items())
    return {n: value for n, value in tidied if value and not _SERVICE_LINK.match(f"{n}={value}")}


def _read_file(variable: str, path: str) -> str:
    """A missing or empty file is an error: a default in its place could be the wrong database."""
    # Imported here, so that the health probe need not load the engine.
    from engine import Malformed
    from engine.internal import decode_text

    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise CannotRun(f"{variable}: its file is over {MAX_FILE_BYTES:,} bytes")
        text = decode_text(data).strip()
    except OSError as error:  # The path is not shown, in case the secret itself was put there.
        raise CannotRun(f"{variable}: cannot read its file: {error.strerror}") from None
    except Malformed:
        raise CannotRun(f"{variable}: its file is not text in UTF-8") from None
    if not text:
        raise CannotRun(f"{variable}: its file is empty")
    return text
