"""The query parameters of a route that gives a list in pages."""

from typing import Annotated

from fastapi import Query

from app.runtime.limits import MAX_PAGE

Limit = Annotated[int, Query(ge=1, le=MAX_PAGE, description="The most items in a page.")]
Cursor = Annotated[str | None, Query(description="The `next_cursor` of the page before.")]

DEFAULT_PAGE = 20
