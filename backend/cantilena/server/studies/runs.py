"""A listener's run: knowing whose it is, and what comes before and after its trials."""

import hashlib
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, Text, bindparam, cast, delete, func, select, update

from cantilena.listening import Design
from cantilena.server.db import Batches, Record, execute
from cantilena.server.errors import Conflict, Unauthorized
from cantilena.server.studies.listener_schemas import Debrief, Profile
from cantilena.server.studies.tables import Listener, Study

Run = Record
"""The columns of `RUNS`, and any that a query adds."""

RUNS = (
    select(Listener.token_hash, Listener.id, Listener.study_id, Listener.pilot, Listener.score)
    .add_columns(Study.status, cast(Study.design, Text).label("design"))
    .join_from(Listener, Study)
    .where(Listener.token_hash.in_(bindparam("token_hashes")), Study.code == bindparam("code"))
)
THIS_LISTENER = Listener.id == bindparam("listener")
_DESCRIBE = update(Listener).where(THIS_LISTENER, Listener.score.is_(None))
_WITHDRAW = delete(Listener).where(THIS_LISTENER)
_SCORES = select(func.sum(Listener.score), func.count(Listener.score)).where(
    Listener.study_id == bindparam("study"), Listener.pilot == bindparam("pilot")
)


def digest(token: str) -> str:
    """What is stored of a token, so that a copy of the database opens nobody's run."""
    return hashlib.sha256(token.encode()).hexdigest()


class Caller(NamedTuple):
    """Whoever brings a token to the study with this code."""

    batches: Batches
    code: str
    token_hash: str

    async def run(self, query: Select[Any] = RUNS) -> Run:
        """The caller's run, by a query that gives one row for each."""
        run = await self.batches.read(_find_runs, (self.code, query), self.token_hash)
        if run is None:
            raise Unauthorized("this is not the token of a listener in this study; join it first")
        return run


@lru_cache(64)
def design_of(text: str) -> Design:
    """A design as it is stored."""
    return Design.model_validate_json(text)


def running_design(run: Run) -> Design:
    """The design of a run that may go on."""
    if run.status != ("pilot" if run.pilot else "open"):
        raise Conflict("the pilot is over" if run.pilot else "this study has closed")
    return design_of(run.design)


async def describe(caller: Caller, profile: Profile) -> None:
    """Record what came before the trials. Knowing their score, a listener cannot revise it."""
    run = await caller.run()
    running_design(run)
    if run.score is not None:
        raise Conflict("this run is finished")
    await caller.batches.write(execute, _DESCRIBE, {"listener": run.id, **profile.model_dump()})


async def debrief(caller: Caller) -> Debrief:
    """A finished listener's score beside the others', and their way onward."""
    run = await caller.run()
    if run.score is None:
        raise Conflict("the debrief comes after the last answer")
    total, finished = await caller.batches.read(_sum_scores, (run.study_id, run.pilot), None)
    others = max(finished - 1, 0)
    return Debrief(
        score=run.score,
        crowd_score=round(abs(total - run.score) / others, 9) if others else None,
        crowd_listeners=others,
        completion_url=design_of(run.design).completion_url,
    )


async def withdraw(caller: Caller) -> None:
    """Delete a run and its answers, even after the study has closed."""
    await caller.batches.write(execute, _WITHDRAW, {"listener": (await caller.run()).id})


def _find_runs(
    connection: Connection, asked: tuple[str, Select[Any]], token_hashes: list[str]
) -> list[Run | None]:
    code, query = asked
    rows = connection.execute(query, {"code": code, "token_hashes": token_hashes})
    runs = {run.token_hash: run for run in rows}
    return [runs.get(token_hash) for token_hash in token_hashes]


def _sum_scores(
    connection: Connection, phase: tuple[str, bool], callers: list[None]
) -> list[Record]:
    study_id, pilot = phase
    return [connection.execute(_SCORES, {"study": study_id, "pilot": pilot}).one()] * len(callers)
