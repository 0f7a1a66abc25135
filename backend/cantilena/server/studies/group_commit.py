"""Many listeners' writes in one commit.

A commit waits for the disk while it holds a lock: on SQLite the only one, and on Postgres that of
the study being joined. One at a time, a crowd would queue. So whoever has the turn writes for all
the threads that are waiting. Nobody returns before the commit that holds their write.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Engine
from sqlalchemy.orm import Session

from cantilena.server.errors import Refusal

Outcome = TypeVar("Outcome")
_Write = tuple[Callable[[Session], Any], Future[Any]]


@dataclass(frozen=True)
class _Line:
    waiting: SimpleQueue[_Write] = field(default_factory=SimpleQueue)
    turn: threading.Lock = field(default_factory=threading.Lock)


_LINES: WeakKeyDictionary[Engine, _Line] = WeakKeyDictionary()


def commit(engine: Engine, write: Callable[[Session], Outcome]) -> Outcome:
    """Call `write` in a transaction that others may share. It may refuse only before it writes."""
    line = _LINES.setdefault(engine, _Line())
    outcome: Future[Outcome] = Future()
    line.waiting.put((write, outcome))
    with line.turn:
        if not outcome.done():
            _commit_all(engine, [line.waiting.get() for _ in range(line.waiting.qsize())])
    return outcome.result()


def _commit_all(engine: Engine, writes: list[_Write]) -> None:
    results = {}
    try:
        with Session(engine) as session, session.begin():
            for write, outcome in writes:
                try:
                    results[outcome] = write(session)
                except Refusal as refusal:
                    outcome.set_exception(refusal)
    except Exception as error:
        for _, outcome in writes:
            if not outcome.done():
                outcome.set_exception(error)
    else:
        for outcome, result in results.items():
            outcome.set_result(result)
