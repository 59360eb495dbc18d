"""The kinds of text that people type, and what each may hold."""

import re
import unicodedata
from functools import partial
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field

from boardroom.wire.unicode_14 import casefold, normalize, without_format_characters
from engine import Malformed

MAX_NAME = 40
MAX_LABEL = 60
MAX_CHAT = 500
MAX_REASON = 200
MAX_DESCRIPTION = 2000
MAX_SUBJECT = 255
MIN_PASSWORD, MAX_PASSWORD = 8, 256

# Controls, line separators, and the overrides that make the text around a name run backwards.
_NOT_IN_NAMES = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Marks and letters that draw nothing, which Unicode does not class as format characters.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\ufff0-\ufff8\U000e0000-\U000e0fff]"
)


def skeleton(text: str) -> str:
    """Text without its case, Unicode form, invisible characters or extra spaces.

    Accounts are found by the stored skeleton of their username, so it must never change.
    """
    visible = without_format_characters(_BLANK.sub("", text))
    return " ".join(normalize("NFKC", casefold(normalize("NFKC", visible))).split())


def one_line(text: str, most: int) -> str:
    line = text.strip()
    if len(line) <= 4 * most:  # normalising is slow on a long run of accents
        line = normalize("NFC", line)
    if len(line) > most:
        raise Malformed(f"must be at most {most} characters long")
    if _NOT_IN_NAMES.search(line):
        raise Malformed("must be one line, without control characters")
    return line


def _name(text: str, most: int = MAX_NAME) -> str:
    if not skeleton(name := one_line(text, most)):
        raise Malformed("must not be blank")
    return name


def checked_name(text: str) -> str:
    """For a name that did not come in a request's body. Raises `Malformed`."""
    if any(unicodedata.category(c) == "Cs" for c in text):
        raise Malformed("must be valid Unicode", "name")
    try:
        return _name(text)
    except Malformed as error:
        raise Malformed(str(error), "name") from None


def _label(text: str) -> str:
    """A form's field that was left blank is no label."""
    return label if skeleton(label := one_line(text, MAX_LABEL)) else ""


def _description(text: str) -> str:
    """Lines of plain text, whatever system's line endings they came with."""
    if len(text := "\n".join(text.strip().splitlines())) > MAX_DESCRIPTION:
        raise Malformed(f"must be at most {MAX_DESCRIPTION} characters long")
    if _NOT_IN_NAMES.search(re.sub("[\n\t]", "", text)):
        raise Malformed("must hold no control characters")
    return text


def _password(text: str) -> str:
    if not MIN_PASSWORD <= len(text) <= MAX_PASSWORD:
        raise Malformed(f"must be from {MIN_PASSWORD} to {MAX_PASSWORD} characters long")
    return text


def _chat(text: str) -> str:
    if len(text) > MAX_CHAT:
        raise Malformed(f"must be at most {MAX_CHAT} characters long, not {len(text)}")
    if not text.strip():
        raise Malformed("must not be blank")
    return text


def _subject(text: str) -> str:
    """Another system's id, so it is not normalised."""
    if not 1 <= len(subject := text.strip()) <= MAX_SUBJECT:
        raise Malformed(f"must be from 1 to {MAX_SUBJECT} characters long")
    if _NOT_IN_NAMES.search(subject):
        raise Malformed("must be one line, without control characters")
    return subject


def _sized(least: int, most: int) -> object:
    """Lengths for the schema. The validators above check them, without echoing the text."""
    return Field(json_schema_extra={"minLength": least, "maxLength": most})


Name: TypeAlias = Annotated[str, AfterValidator(_name), _sized(1, MAX_NAME)]
Label: TypeAlias = Annotated[str, AfterValidator(_label), _sized(0, MAX_LABEL)]
Title: TypeAlias = Annotated[
    str, AfterValidator(partial(_name, most=MAX_LABEL)), _sized(1, MAX_LABEL)
]
Reason: TypeAlias = Annotated[
    str, AfterValidator(partial(_name, most=MAX_REASON)), _sized(1, MAX_REASON)
]
Description: TypeAlias = Annotated[str, AfterValidator(_description), _sized(0, MAX_DESCRIPTION)]
Password: TypeAlias = Annotated[str, AfterValidator(_password), _sized(MIN_PASSWORD, MAX_PASSWORD)]
ChatText: TypeAlias = Annotated[str, AfterValidator(_chat), _sized(1, MAX_CHAT)]
Subject: TypeAlias = Annotated[str, AfterValidator(_subject), _sized(1, MAX_SUBJECT)]
Trimmed: TypeAlias = Annotated[str, AfterValidator(str.strip)]
