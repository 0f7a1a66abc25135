"""A job as the API shows it."""

from datetime import datetime
from typing import Literal

from cantilena.server.schemas import ResourceView

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class JobView(ResourceView):
    """Long work. Poll it until its status is neither queued nor running."""

    task: str
    subject_id: str
    """The corpus, model, evaluation or study that the work is for."""
    status: Status
    progress: float
    """The fraction done, from 0 to 1."""
    error: str | None
    """Why it failed."""
    finished_at: datetime | None
