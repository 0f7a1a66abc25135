import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event, select

from cantilena.server.db import Fact
from cantilena.server.errors import Conflict
from cantilena.server.studies.group_commit import _LINES, commit
from tests.servers import eventually

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def noting(name):
    return lambda session: session.add(Fact(name=name, value="")) or name


def refusing(session):
    raise Conflict("no")


def together(engine, writes):
    """Hold the turn until all of `writes` are waiting; give their futures and what was stored."""
    held, release = threading.Event(), threading.Event()
    with ThreadPoolExecutor(len(writes) + 1) as pool:
        pool.submit(commit, engine, lambda session: held.set() or release.wait(30))
        held.wait(30)
        futures = [pool.submit(commit, engine, write) for write in writes]
        eventually(lambda: _LINES[engine].waiting.qsize() == len(writes))
        release.set()
    with engine.connect() as connection:
        return futures, set(connection.scalars(select(Fact.name)))


def test_waiting_writes_share_a_commit_and_a_refusal_stays_with_its_own(engine):
    commits = []
    event.listen(engine, "commit", commits.append)
    (one, refused, other), stored = together(engine, [noting("a"), refusing, noting("b")])
    assert (one.result(), other.result(), stored, len(commits)) == ("a", "b", {"a", "b"}, 1)
    assert isinstance(refused.exception(), Conflict)


def test_nobody_is_told_of_success_when_the_commit_fails(engine):
    futures, stored = together(engine, [noting("a"), noting("twice"), noting("twice")])
    assert all(future.exception() for future in futures)
    assert stored == set()
