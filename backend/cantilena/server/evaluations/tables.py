"""Evaluations, with what was asked and what was found."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from cantilena.server.db import Chunk, belongs_to
from cantilena.server.jobs import MadeByJob


class Evaluation(MadeByJob):
    """It refers to its corpora and model only by id, so that deleting them leaves it whole."""

    __tablename__ = "evaluations"

    kind: Mapped[str]
    request: Mapped[dict[str, Any]]
    ready: Mapped[bool] = mapped_column(default=False)
    result: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)


class SurpriseChunk(Chunk):
    """A piece of the CSV of cross-validated surprise that comes with a prediction."""

    __tablename__ = "surprise_chunks"

    owner_id: Mapped[str] = belongs_to("evaluations", primary_key=True)
