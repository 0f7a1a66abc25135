"""A worker: takes jobs from DBOS's queues, and takes over those of workers that have died."""

import os
import signal
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from sqlalchemy import Engine, delete, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from cantilena.server import logs, processes
from cantilena.server.db import connect, count, new_id, now
from cantilena.server.db.engine import cause_of, use_wal
from cantilena.server.db.schema import open_database
from cantilena.server.jobs import service
from cantilena.server.jobs.attempts import DATABASE_TROUBLE
from cantilena.server.jobs.supervisor import MAX_ATTEMPTS, Supervisor
from cantilena.server.jobs.tables import SILENCE_SECONDS, Job, Worker
from cantilena.server.logs import log
from cantilena.server.settings import Settings

_POLL_SECONDS = 0.1
_BEAT_SECONDS = 1


class Dispatcher:
    """Keeps DBOS's queues in step with the table of jobs. Every worker does so, harmlessly."""

    def __init__(self, settings: Settings) -> None:
        self.id = f"{socket.gethostname()}-{os.getpid()}-{new_id()[:4]}"
        self._engine = open_database(settings.database)
        self._supervisor = Supervisor(self._engine, settings.job_memory_mb)
        self._last_beat = self._in_touch_since = time.monotonic()
        self._beat()
        DBOS(
            config={
                "name": "cantilena",
                # Pinned, or DBOS would leave behind the jobs that were queued before an upgrade.
                "application_version": "1",
                "executor_id": self.id,
                "system_database_engine": _queue_database(self._engine),
                "serializer": DBOSPortableJSONSerializer(),
                "use_listen_notify": False,
                "log_level": "ERROR",
            }
        )
        logs.adopt("dbos")

        @DBOS.workflow(name="job", max_recovery_attempts=MAX_ATTEMPTS)
        def workflow(job_id: str) -> None:
            DBOS.run_step({"name": "see_through"}, self._see_through, job_id)

        self._workflow = workflow
        DBOS.launch()
        for queue, slots in (("asked", settings.job_slots), ("background", 1)):
            DBOS.register_queue(queue, worker_concurrency=slots, polling_interval_sec=_POLL_SECONDS)

    def _see_through(self, job_id: str) -> None:
        log.info("job started", job=job_id, worker=self.id)
        with suppress(*DATABASE_TROUBLE):  # a job that is left unfinished is queued again
            self._supervisor.see_through(job_id)
        log.info("job ended", job=job_id, worker=self.id)

    def run(self) -> NoReturn:
        """Look for new jobs often, and for lost ones at every heartbeat."""
        known: set[str] = set()
        next_beat = 0.0
        while True:
            try:
                with Session(self._engine) as session:
                    jobs = {job.id: job for job in service.startable(session)}
                is_beat = time.monotonic() > next_beat
                if jobs and (is_beat or jobs.keys() - known):
                    self._dispatch(jobs)
                known = set(jobs)
                if is_beat:
                    next_beat = time.monotonic() + _BEAT_SECONDS
                    self._beat()
            except DBAPIError as error:
                log.warning("database unavailable", cause=cause_of(error))
                time.sleep(_BEAT_SECONDS)
            time.sleep(_POLL_SECONDS)

    def _beat(self) -> None:
        with Session(self._engine) as session, session.begin():
            session.merge(Worker(id=self.id, seen_at=now()))
            # After an outage everyone is late, so wait before judging the others.
            if time.monotonic() - self._last_beat > SILENCE_SECONDS / 2:
                self._in_touch_since = time.monotonic()
            if time.monotonic() - self._in_touch_since > SILENCE_SECONDS:
                session.execute(delete(Worker).where(~Worker.is_alive()))
        self._last_beat = time.monotonic()

    def _dispatch(self, jobs: dict[str, Job]) -> None:
        workflows = DBOS.list_workflows(
            workflow_ids=list(jobs), load_input=False, load_output=False
        )
        with self._engine.connect() as connection:
            alive = set(connection.scalars(select(Worker.id)))
        for workflow in workflows:
            if workflow.status == "PENDING" and workflow.executor_id not in alive:
                log.info("job taken over", job=workflow.workflow_id, worker=workflow.executor_id)
                DBOS.resume_workflow(workflow.workflow_id)
            elif workflow.status not in ("PENDING", "ENQUEUED"):
                DBOS.delete_workflow(workflow.workflow_id)  # queued again if the job has not ended
        queued = {workflow.workflow_id for workflow in workflows}
        for job in (job for job in jobs.values() if job.id not in queued):
            # Parts come last, so that a long sweep lets other work through.
            with SetWorkflowID(job.id), SetEnqueueOptions(priority=2 if job.parent_id else 1):
                queue = "background" if job.background else "asked"
                DBOS.enqueue_workflow(queue, self._workflow, job.id)

    def resign(self) -> None:
        """Let another worker take this one's jobs without waiting for it to fall silent."""
        with suppress(DBAPIError), self._engine.begin() as connection:
            connection.execute(delete(Worker).where(Worker.id == self.id))


def _queue_database(engine: Engine) -> Engine:
    """On SQLite the queues have a file of their own, so that they never hold up an answer."""
    if engine.dialect.name != "sqlite":
        return connect(engine.url)
    path = Path(f"{engine.url.database}-queue")
    queues = connect(engine.url.set(database=str(path)))
    with queues.connect() as connection:
        use_wal(connection)
    return queues


def is_working_here(settings: Settings) -> bool:
    """Whether a worker on this machine is alive and in touch with the database."""
    here = Worker.id.startswith(f"{socket.gethostname()}-", autoescape=True)
    with Session(open_database(settings.database)) as session:
        return count(session, select(Worker).where(here, Worker.is_alive())) > 0


def work(settings: Settings, stop: threading.Event) -> NoReturn:
    """Do jobs until told to stop, then end the process. Unfinished jobs start again elsewhere."""
    logs.configure(settings.log_level)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    dispatcher = Dispatcher(settings)
    dispatching = threading.Thread(target=dispatcher.run, daemon=True)
    dispatching.start()
    log.info("worker ready", worker=dispatcher.id)
    while dispatching.is_alive() and not stop.wait(_POLL_SECONDS):
        pass
    resigning = threading.Thread(target=dispatcher.resign, daemon=True)
    resigning.start()
    resigning.join(1)
    for runner in processes.family(os.getpid())[:-1]:
        processes.kill_family(runner.pid)
    os._exit(0 if stop.is_set() else 1)  # DBOS's threads would wait for their jobs


if __name__ == "__main__":
    orphaned = threading.Event()
    processes.obey_parent(print, on_end=orphaned.set)
    work(Settings.read(), orphaned)
