"""Declaring tasks, and starting and ending jobs."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, exists, func, select, update
from sqlalchemy.orm import Session, aliased

from cantilena.documents import Document
from cantilena.server.db import now
from cantilena.server.errors import TooManyRequests
from cantilena.server.jobs.schemas import Status
from cantilena.server.jobs.tables import ACTIVE, Job, MadeByJob

MAX_WAITING = 1000

Task = Callable[..., Document | None]
SomeTask = TypeVar("SomeTask", bound=Task)
TASKS: dict[str, Task] = {}


def task(function: SomeTask) -> SomeTask:
    """Declare `function(session, progress, **arguments)` as work that a job can do.

    It may be killed and run again, so it never commits: the runner commits its writes together
    with the job's success. It computes first and writes last, to hold locks briefly. A document
    that it returns is kept as the job's `result`. Stored jobs refer to it by its name.
    """
    TASKS[function.__name__] = function
    return function


def start(
    session: Session,
    work: Task,
    name: str,
    subject: MadeByJob,
    *,
    after: str | None = None,
    background: bool = False,
    **arguments: Any,
) -> Job:
    """Add `subject` and a job for it, to run once this commits and the job `after` has ended."""
    waiting = select(func.count()).where(Job.status == "queued", Job.parent_id.is_(None))
    if session.execute(waiting).scalar_one() >= MAX_WAITING:
        raise TooManyRequests(f"{MAX_WAITING:,} jobs are waiting; let some finish first", 10)
    job = Job(
        name=name,
        task=work.__name__,
        arguments=arguments,
        subject_id=subject.id,
        after_id=after,
        background=background,
    )
    subject.job = job
    session.add(subject)
    session.flush()
    return job


def divide(session: Session, job: Job, work: Task, parts: Sequence[dict[str, Any]]) -> None:
    """Make `job` wait for one call of `work` with each set of arguments, on any workers."""
    shared = {"name": job.name, "task": work.__name__, "subject_id": job.subject_id}
    session.add_all(
        Job(id=f"{job.id}-{number:04}", parent_id=job.id, arguments=arguments, **shared)
        for number, arguments in enumerate(parts)
    )


def results_of_parts(session: Session, job: Job) -> Sequence[Any]:
    """What each part of a divided job returned, in order."""
    return session.scalars(select(Job.result).where(Job.parent_id == job.id).order_by(Job.id)).all()


def startable(session: Session) -> Sequence[Job]:
    """The unfinished jobs that wait for no other, oldest first."""
    other = aliased(Job)
    awaited = (other.id == Job.after_id) | (other.parent_id == Job.id)
    waiting = exists().where(other.status.in_(ACTIVE), awaited)
    query = select(Job).where(Job.status.in_(ACTIVE), ~waiting).order_by(Job.created_at, Job.id)
    return session.scalars(query).all()


def end(session: Session, which: ColumnElement[bool], status: Status, **values: Any) -> bool:
    """End the chosen jobs that have not ended yet; say whether there were any."""
    statement = update(Job).where(which, Job.status.in_(ACTIVE)).returning(Job.id)
    return bool(session.scalars(statement.values(status=status, finished_at=now(), **values)).all())


def with_parts(job_id: str) -> ColumnElement[bool]:
    """A job and its parts."""
    return (Job.id == job_id) | (Job.parent_id == job_id)


def cancel_all(session: Session, subject: MadeByJob) -> None:
    """Stop whatever is being done for a resource, as before deleting it."""
    end(session, Job.subject_id == subject.id, "cancelled")
