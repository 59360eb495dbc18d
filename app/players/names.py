"""Names that would let a player pass for the site itself."""

import re
import unicodedata

from boardroom.wire.problems import Refusal
from boardroom.wire.text import skeleton

DELETED_NAME = "Deleted player"
ERASED_NAME = "Banned player"

# Cyrillic and Greek letters, and digits, that look like Latin letters in either case.
_LOOK_ALIKES = str.maketrans(
    "авԁеіјкмнорѕстухαβειικμνορτυχ0134l", "abdeijkmhopsctyxabeiikmnoptyxoieai"
)
_ANYWHERE = ("moderator", "administrator", "deleted player", "banned player")
_AS_A_WORD = ("admin", "operator")


def is_reserved(name: str) -> bool:
    words = _words_of(name)
    return any("".join(_words_of(each)) in "".join(words) for each in _ANYWHERE) or any(
        each in words for each in _AS_A_WORD
    )


def check_not_reserved(name: str) -> None:
    if is_reserved(name):
        raise Refusal.invalid("name", "could be taken for the site's own; choose another")


def _words_of(name: str) -> list[str]:
    """As they look, whatever their case, accents or script."""
    letters = unicodedata.normalize("NFD", skeleton(name))
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return re.findall(r"[^\W\d_]+", plain.translate(_LOOK_ALIKES))
