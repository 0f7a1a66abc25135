"""Lists, a page at a time."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from fastapi import Depends, Query
from sqlalchemy import Select
from sqlalchemy.orm import Session

from cantilena.documents import Document
from cantilena.server.db import count

Item = TypeVar("Item")


class Page(Document, Generic[Item]):
    """Part of a list."""

    items: list[Item]
    total: int
    """The length of the whole list."""
    offset: int
    limit: int


class Window(NamedTuple):
    """The part of a list that was asked for."""

    offset: int
    limit: int


async def _window(
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> Window:
    return Window(offset, limit)


Paged = Annotated[Window, Depends(_window)]


def paginate(
    session: Session, query: Select[Any], window: Window, view: Callable[[Any], Item]
) -> Page[Item]:
    """One page of an ordered query's rows, each as `view` presents it."""
    rows = session.scalars(query.offset(window.offset).limit(window.limit)).all()
    return Page(items=list(map(view, rows)), total=count(session, query), **window._asdict())
