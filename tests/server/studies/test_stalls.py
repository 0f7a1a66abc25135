"""What listeners and operators see while something in the database is held up."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import event, text, update

from cantilena.server.db import engine as connections
from cantilena.server.db import execute
from cantilena.server.operations import routes as operations
from cantilena.server.studies import trials
from cantilena.server.studies.tables import Study
from tests.servers import eventually

on_postgres = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
LOCK_STUDIES = update(Study).values(admitted=Study.admitted)


@contextmanager
def stuck_answer(listener, monkeypatch):
    """An answer that has been checked, and is about to be written until the block ends."""
    record, reached, release = trials._record, threading.Event(), threading.Event()

    def slowly(*batch):
        reached.set()
        release.wait(30)
        return record(*batch)

    monkeypatch.setattr(trials, "_record", slowly)
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(listener.answer, listener.trial())
        reached.wait(30)
        try:
            yield reply
        finally:
            release.set()


def test_an_answer_that_is_overtaken_by_the_close_is_refused(study, monkeypatch):
    with stuck_answer(study.join(), monkeypatch) as reply:
        study.move("close").raise_for_status()
    assert (reply.result().status_code, study.read("/results")["answers"]) == (409, 0)


def test_a_last_answer_that_is_overtaken_by_the_close_finishes_no_run(study, monkeypatch):
    listener = study.join()
    for _ in range(3):
        listener.answer(listener.trial())
    with stuck_answer(listener, monkeypatch) as reply:
        study.move("close").raise_for_status()
    assert reply.result().status_code == listener.call("GET", "/debrief").status_code == 409
    assert study.read()["attendance"] == {"joined": 1, "finished": 0}


def test_a_stuck_queue_makes_the_server_unready(study, monkeypatch):
    with stuck_answer(study.join(), monkeypatch), monkeypatch.context() as impatient:
        impatient.setattr(operations, "READY_SECONDS", 0.1)
        assert study.stranger.get("/api/ready").status_code == 503
    assert study.stranger.get("/api/ready").status_code == 200


@on_postgres
def test_answers_pass_a_join_that_waits_for_its_study(study, engine):
    listener = study.join()
    with ThreadPoolExecutor(1) as pool, engine.begin() as elsewhere:
        elsewhere.execute(LOCK_STUDIES)
        joining = pool.submit(study.knock)
        eventually(
            lambda: elsewhere.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        )
        assert listener.answer(listener.trial()).status_code == 200
        assert not joining.done()
    assert joining.result().status_code == 200


@on_postgres
def test_a_process_that_falls_silent_loses_its_locks(study, engine, monkeypatch):
    monkeypatch.setattr(connections, "_BRIEF", connections._BRIEF.replace("'5s'", "'1s'"))
    with connections.writing(engine) as silent:
        silent.execute(LOCK_STUDIES)
        assert study.knock().status_code == 200
        silent.invalidate()
        silent.rollback()


def test_rows_are_locked_in_one_order_however_they_arrive(engine):
    sent = []
    event.listen(engine, "before_execute", lambda _, __, rows, *rest: sent.extend(rows))
    with engine.begin() as connection:
        execute(connection, trials._START_CLOCK, [{"trial": id, "heard_by": None} for id in "bca"])
    assert [row["trial"] for row in sent] == list("abc")


@on_postgres
def test_a_connection_that_died_at_rest_is_replaced_unseen(study, engine):
    listener = study.join()
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    elsewhere = connections.connect(engine.url)
    with elsewhere.connect() as connection:
        assert connection.scalar(text(f"SELECT count(pg_terminate_backend(pid, 5000)) {others}"))
    elsewhere.dispose()
    time.sleep(2 * connections._REST_SECONDS)
    assert listener.answer(listener.trial()).status_code == 200
