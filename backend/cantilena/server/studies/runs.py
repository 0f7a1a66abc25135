"""One listener's run.

A thousand listeners may be here at once, so a trial costs one indexed read and an answer one more
and a write. Their statements are built once, and skip the ORM.
"""

import math
from datetime import timedelta
from typing import Any

from fastapi import HTTPException
from sqlalchemy import (
    Connection,
    Engine,
    Row,
    Select,
    and_,
    bindparam,
    delete,
    func,
    select,
    update,
)
from sqlalchemy.orm import Session

from cantilena.errors import InputError
from cantilena.listening import Answer, Answers, Design
from cantilena.listening.design import CHOICES
from cantilena.listening.stimuli import seconds_of
from cantilena.melody import QUARTER, Melody
from cantilena.server.db import now, reading
from cantilena.server.errors import Conflict, NotFound, Unauthorized
from cantilena.server.studies.admission import digest
from cantilena.server.studies.group_commit import commit
from cantilena.server.studies.listener_schemas import (
    Debrief,
    Option,
    Profile,
    Receipt,
    Reply,
    Trial,
)
from cantilena.server.studies.tables import Listener, StoredPair, StoredTrial, Study

_RUN = (
    select(Listener.id, Listener.study_id, Listener.pilot, Listener.score)
    .add_columns(Study.status, Study.design)
    .join_from(Listener, Study)
    .where(Listener.token_hash == bindparam("token_hash"), Study.code == bindparam("code"))
)
_OWN = StoredTrial.listener_id == Listener.id
_TRIAL = (StoredTrial.id.label("trial_id"), StoredTrial.number, StoredTrial.heard_by)
_NEXT_TRIAL = (
    _RUN.add_columns(*_TRIAL, StoredTrial.real_first)
    .add_columns(StoredPair.real, StoredPair.generated)
    .outerjoin(StoredTrial, and_(_OWN, StoredTrial.choice.is_(None)))
    .outerjoin(
        StoredPair, and_(StoredPair.study_id == Study.id, StoredPair.number == StoredTrial.pair)
    )
    .order_by(StoredTrial.number)
    .limit(1)
)
_GIVEN_TRIAL = _RUN.add_columns(*_TRIAL, StoredTrial.choice).outerjoin(
    StoredTrial, and_(_OWN, StoredTrial.id == bindparam("trial"))
)
_THIS_TRIAL = StoredTrial.id == bindparam("trial")
_START_CLOCK = update(StoredTrial).where(_THIS_TRIAL, StoredTrial.heard_by.is_(None))
_RECORD = update(StoredTrial).where(_THIS_TRIAL, StoredTrial.choice.is_(None))


def next_trial(engine: Engine, code: str, token: str) -> Trial | None:
    """The first unanswered trial, which stays the same however often it is asked for."""
    with reading(engine) as connection:
        run = _find(connection, _NEXT_TRIAL, code, token)
    if run.trial_id is None:
        return None
    design = _design_if_running(run)
    order = (run.real, run.generated) if run.real_first else (run.generated, run.real)
    melodies = order[: design.melodies]
    if design.require_full_playback and run.heard_by is None:
        seconds = sum(map(seconds_of, melodies))
        values = {"trial": run.trial_id, "heard_by": now() + timedelta(seconds=seconds)}
        commit(engine, lambda session: session.connection().execute(_START_CLOCK, values).close())
    options = [_option(melody) for melody in melodies]
    return Trial(id=run.trial_id, number=run.number, tempo_bpm=run.real.tempo_bpm, options=options)


def answer(engine: Engine, code: str, token: str, trial_id: str, reply: Reply) -> Receipt:
    """Store an answer. The first to arrive stands, and repeating it is harmless."""
    with reading(engine) as connection:
        run = _find(connection, _GIVEN_TRIAL, code, token, trial=trial_id)
    if run.trial_id is None:
        raise NotFound("you have no trial with this id")
    receipt = Receipt(remaining=run.design["trials"] - run.number)
    if run.choice is not None:
        if run.choice != reply.choice:
            raise Conflict("this trial already has another answer")
        return receipt
    design = _design_if_running(run)
    if reply.choice >= len(CHOICES[design.kind]):
        raise InputError("choice: must be 0 or 1")
    if run.heard_by and (wait := math.ceil((run.heard_by - now()).total_seconds())) > 0:
        refusal = f"the melodies cannot have played to the end yet; answer again in {wait} s"
        raise HTTPException(409, refusal, {"Retry-After": str(wait)})
    values = {"trial": trial_id, "answered_at": now(), **reply.model_dump()}

    def record(session: Session) -> bool:
        first = bool(session.connection().execute(_RECORD, values).rowcount)
        if first and not receipt.remaining:
            _finish(session, run.id, design)
        return first

    # If another request got there first, what it wrote can now be read.
    return receipt if commit(engine, record) else answer(engine, code, token, trial_id, reply)


def describe(session: Session, code: str, token: str, profile: Profile) -> None:
    """Record what came before the trials. Knowing their score, a listener cannot revise it."""
    run = _find(session.connection(), _RUN, code, token)
    _design_if_running(run)
    if run.score is not None:
        raise Conflict("this run is finished")
    session.execute(update(Listener).filter_by(id=run.id).values(profile.model_dump()))


def debrief(session: Session, code: str, token: str) -> Debrief:
    """A finished listener's score beside the others', and their way onward."""
    run = _find(session.connection(), _RUN, code, token)
    if run.score is None:
        raise Conflict("the debrief comes after the last answer")
    others = select(func.avg(Listener.score), func.count(Listener.score)).where(
        Listener.study_id == run.study_id, Listener.pilot == run.pilot, Listener.id != run.id
    )
    crowd_score, crowd_listeners = session.execute(others).one()
    return Debrief(
        score=run.score,
        crowd_score=crowd_score,
        crowd_listeners=crowd_listeners,
        completion_url=run.design["completion_url"],
    )


def withdraw(session: Session, code: str, token: str) -> None:
    """Delete a run and its answers, even after the study has closed."""
    session.execute(
        delete(Listener).filter_by(id=_find(session.connection(), _RUN, code, token).id)
    )


def _find(
    connection: Connection, query: Select[Any], code: str, token: str, **more: str
) -> Row[Any]:
    keys = {"code": code.upper(), "token_hash": digest(token), **more}
    if run := connection.execute(query, keys).first():
        return run
    raise Unauthorized("this is not the token of a listener in this study; join it first")


def _design_if_running(run: Row[Any]) -> Design:
    if run.status != ("pilot" if run.pilot else "open"):
        raise Conflict("the pilot is over" if run.pilot else "this study has closed")
    return Design.parse(run.design)


def _option(melody: Melody) -> Option:
    onsets = (melody.onsets - melody.onsets[0]) / QUARTER
    notes = zip(
        melody.pitches.tolist(), onsets.tolist(), (melody.durations / QUARTER).tolist(), strict=True
    )
    return Option.model_validate(
        {"notes": [{"pitch": p, "onset": onset, "duration": d} for p, onset, d in notes]}
    )


def _finish(session: Session, listener_id: str, design: Design) -> None:
    given = select(StoredTrial.real_first, StoredTrial.choice).filter_by(listener_id=listener_id)
    answers = Answers.of(
        [Answer(0, 0, 0, row.real_first, row.choice) for row in session.execute(given)]
    )
    score = float(answers.scores(design.kind).mean())
    session.execute(update(Listener).filter_by(id=listener_id).values(score=score))
