"""One visit to the database for everyone who is waiting to do the same thing.

With a thread, a query and a commit for each request, a crowd makes every request dearer, as the
threads fight over the interpreter and the write lock. Here a crowd makes them cheaper: whoever
arrives during one visit shares the next. Someone who comes alone waits for nobody.
"""

import asyncio
import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, Executable

from cantilena.server.db.engine import reading, writing

LARGEST_BATCH = 100

Subject = TypeVar("Subject", bound=Hashable)
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Work = Callable[[Connection, Subject, list[Item]], Sequence[Outcome]]
"""Given a subject and the items that concern it, gives each item's outcome, in order."""


@dataclass
class _Batch:
    items: list[Any] = field(default_factory=list)
    outcomes: Future[Sequence[Any]] = field(default_factory=Future)


class Batcher:
    """A thread that does one batch after another, each on a connection that `visit` opens."""

    def __init__(self, visit: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._visit = visit
        self._thread = ThreadPoolExecutor(1)
        self._boarding: dict[Hashable, _Batch] = {}
        self._lock = threading.Lock()

    async def __call__(
        self, work: Work[Subject, Item, Outcome], subject: Subject, item: Item
    ) -> Outcome:
        """The item's outcome, once the visit is over. If `work` raises, its whole batch does."""
        with self._lock:
            batch = self._boarding.get((work, subject))
            if batch is None or len(batch.items) == LARGEST_BATCH:
                batch = self._boarding[work, subject] = _Batch()
                batch.outcomes.set_running_or_notify_cancel()  # now no one caller can cancel it
                self._thread.submit(self._do, work, subject, batch)
            place = len(batch.items)
            batch.items.append(item)
        outcome: Outcome = (await asyncio.wrap_future(batch.outcomes))[place]
        return outcome

    def _do(self, work: Work[Any, Any, Any], subject: Hashable, batch: _Batch) -> None:
        with self._lock:
            if self._boarding.get((work, subject)) is batch:
                del self._boarding[work, subject]
        try:
            with self._visit() as connection:
                outcomes = work(connection, subject, batch.items)
        except Exception as error:
            batch.outcomes.set_exception(error)
        else:
            batch.outcomes.set_result(outcomes)


class Batches:
    """A database's queues. Reads never wait for a lock or the disk; writes end in a commit."""

    def __init__(self, engine: Engine) -> None:
        self.read = Batcher(partial(reading, engine))
        self.write = Batcher(partial(writing, engine))
        has_one_lock = engine.dialect.name == "sqlite"
        self.write_locked = self.write if has_one_lock else Batcher(partial(writing, engine))
        """For writes that wait for a row that many want, and so must not hold up the others."""


def execute(
    connection: Connection, statement: Executable, rows: list[dict[str, Any]]
) -> list[None]:
    """The work of running one statement for each caller's values."""
    connection.execute(statement, in_lock_order(rows))
    return [None] * len(rows)


def in_lock_order(rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Sorted by their first value, the id, so that two processes lock them in one order."""
    return sorted(rows, key=lambda row: next(iter(row.values())))
