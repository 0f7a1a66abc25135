import asyncio
import threading

import pytest
from sqlalchemy import event, insert, select
from sqlalchemy.exc import IntegrityError

from cantilena.server.db import Batches, Fact, execute
from cantilena.server.db.batches import LARGEST_BATCH

NOTE = insert(Fact).values(value="")


def together(batcher, calls, meanwhile=lambda tasks: None):
    """The outcomes or errors of calls that all arrive while the batcher is busy."""
    release = threading.Event()

    async def arrive():
        busy = asyncio.create_task(batcher(lambda *_: [release.wait(30)], None, None))
        tasks = [asyncio.create_task(batcher(*call)) for call in calls]
        await asyncio.sleep(0)
        meanwhile(tasks)
        await asyncio.sleep(0)
        release.set()
        await busy
        return await asyncio.gather(*tasks, return_exceptions=True)

    return asyncio.run(arrive())


def noted(engine):
    with engine.connect() as connection:
        return set(connection.scalars(select(Fact.name)))


def test_callers_with_one_subject_share_a_batch_and_each_gets_their_own_outcome(engine):
    sizes = []

    def multiply(connection, factor, numbers):
        sizes.append((factor, len(numbers)))
        return [factor * number for number in numbers]

    asked = [(2, number) for number in range(LARGEST_BATCH + 5)] + [(3, 1), (2, 7)]
    outcomes = together(Batches(engine).read, [(multiply, *one) for one in asked])
    assert outcomes == [factor * number for factor, number in asked]
    assert sizes == [(2, LARGEST_BATCH), (2, 6), (3, 1)]


def test_waiting_writes_share_one_commit(engine):
    commits = []
    event.listen(engine, "commit", commits.append)
    together(Batches(engine).write, [(execute, NOTE, {"name": name}) for name in "abc"])
    assert noted(engine) == set("abc")
    assert len(commits) == 2  # one is of the work that kept them waiting


def test_nobody_is_told_of_success_when_their_batch_fails(engine):
    write = Batches(engine).write
    outcomes = together(write, [(execute, NOTE, {"name": name}) for name in "abb"])
    assert {type(outcome) for outcome in outcomes} == {IntegrityError}
    assert noted(engine) == set()
    assert together(write, [(execute, NOTE, {"name": "a"})]) == [None]


def test_nobody_is_told_of_success_when_the_commit_fails(engine):
    def refuse(connection):
        raise OSError("disk full")

    event.listen(engine, "commit", refuse)
    with pytest.raises(OSError, match="disk full"):
        asyncio.run(Batches(engine).write(execute, NOTE, {"name": "a"}))


def test_a_caller_who_gives_up_leaves_the_others_alone(engine):
    calls = [(execute, NOTE, {"name": name}) for name in "ab"]
    gone, stayed = together(Batches(engine).write, calls, lambda tasks: tasks[0].cancel())
    assert (type(gone), stayed) == (asyncio.CancelledError, None)
    assert "b" in noted(engine)
