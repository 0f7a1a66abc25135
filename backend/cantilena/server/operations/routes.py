"""Health, readiness and metrics."""

from typing import Literal, get_args

from fastapi.responses import PlainTextResponse
from prometheus_client import Gauge, generate_latest
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from cantilena.documents import Document
from cantilena.server.db import count
from cantilena.server.jobs.schemas import Status
from cantilena.server.jobs.tables import Job, Worker
from cantilena.server.web import Db, api_router

router = api_router("", "operations")

_JOBS = Gauge("cantilena_jobs", "Jobs in the database.", ["status"])
_WORKERS = Gauge("cantilena_workers", "Workers that are alive.")


class Health(Document):
    """The process is serving."""

    status: Literal["ok"] = "ok"


class Readiness(Health):
    """The database answers."""

    workers: int
    """The workers that are alive. With none, jobs wait, and everything else works."""


@router.get("/api/health")
async def get_health() -> Health:
    """Succeed once this process can serve."""
    return Health()


@router.get("/api/ready")
def get_readiness(session: Db) -> Readiness:
    """Succeed while the database answers; 503 otherwise."""
    return Readiness(workers=_count_workers(session))


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(session: Db) -> bytes:
    """This process's requests, and all jobs and workers, for Prometheus."""
    counts = dict(session.execute(select(Job.status, func.count()).group_by(Job.status)).all())
    for status in get_args(Status):
        _JOBS.labels(status).set(counts.get(status, 0))
    _WORKERS.set(_count_workers(session))
    return generate_latest()


def _count_workers(session: Session) -> int:
    return count(session, select(Worker).where(Worker.is_alive()))
