"""Giving a list in pages."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from fastapi import Query

from app.runtime.limits import MAX_PAGE
from boardroom.wire.problems import Refusal

T = TypeVar("T")

Limit = Annotated[int, Query(ge=1, le=MAX_PAGE, description="The most items in a page.")]
Cursor = Annotated[str | None, Query(description="The `next_cursor` of the page before.")]

DEFAULT_PAGE = 20


def check_cursor(cursor: str | None, form: re.Pattern[str]) -> None:
    if cursor and not form.fullmatch(cursor):
        raise Refusal.invalid("cursor", "must be the next_cursor of an earlier page")


def page_of(
    found: Sequence[T], limit: int, place: Callable[[T], object]
) -> tuple[tuple[T, ...], str | None]:
    """A page's `items` and `next_cursor`, from a search for one more than `limit`."""
    return tuple(found[:limit]), str(place(found[limit - 1])) if found[limit:] else None
