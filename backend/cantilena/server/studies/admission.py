"""Letting listeners in, and knowing them again."""

import hashlib
import math
import secrets

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from cantilena.listening import Design, Preparation, schedule
from cantilena.listening.design import MAX_LISTENERS
from cantilena.server.db import lock, new_id
from cantilena.server.errors import Conflict, NotFound
from cantilena.server.studies.listener_schemas import Admission, Consent, Invitation
from cantilena.server.studies.service import attendance
from cantilena.server.studies.tables import Listener, StoredTrial, Study

_SECONDS_BEFORE, _SECONDS_TO_DECIDE = 40, 6


def digest(token: str) -> str:
    """What is stored of a token, so that a copy of the database opens nobody's run."""
    return hashlib.sha256(token.encode()).hexdigest()


def invitation(session: Session, code: str) -> Invitation:
    """What the study with this code asks of a listener."""
    study = _announced(session, code)
    design, preparation = Design.parse(study.design), Preparation.parse(study.preparation or {})
    seconds = design.trials * (design.melodies * preparation.seconds + _SECONDS_TO_DECIDE)
    return Invitation(
        name=study.name,
        status=study.status,
        minutes=math.ceil((_SECONDS_BEFORE + seconds) / 60),
        **design.model_dump(include=set(Invitation.model_fields)),
    )


def join(session: Session, code: str, consent: Consent) -> Admission:
    """Give a new listener the next place in the schedule, or a returning one their own."""
    study = lock(session, Study, _announced(session, code).id)
    listener = _returning(session, study, consent)
    token = secrets.token_urlsafe(24)
    if listener:
        listener.token_hash = digest(token)
    else:
        _enrol(session, study, consent, token)
    return Admission(token=token)


def _announced(session: Session, code: str) -> Study:
    study = session.scalar(select(Study).where(Study.code == code.upper()))
    if study is None:
        raise NotFound("no study has this code")
    if study.status == "draft":
        raise Conflict("this study has not opened yet")
    return study


def _returning(session: Session, study: Study, consent: Consent) -> Listener | None:
    if consent.prolific_pid is None:
        return None
    listener = session.scalar(
        select(Listener).filter_by(
            study_id=study.id, pilot=study.status == "pilot", prolific_pid=consent.prolific_pid
        )
    )
    # A participant's id is known to every researcher they have worked for; the session's is not.
    given = consent.prolific_session_id
    if listener and (given is None or given != listener.prolific_session_id):
        raise Conflict("this participant has already joined; carry on in the browser first used")
    return listener


def _enrol(session: Session, study: Study, consent: Consent, token: str) -> None:
    design, preparation = Design.parse(study.design), Preparation.parse(study.preparation or {})
    if study.status == "closed":
        raise Conflict("this study has closed")
    capped = design.stop_when_full and study.status == "open"
    if study.admitted >= MAX_LISTENERS or (
        capped and attendance(session, study).finished >= (design.planned_listeners or 0)
    ):
        raise Conflict("this study has all the listeners that it needs")
    listener = {
        "id": new_id(),
        "study_id": study.id,
        "pilot": study.status == "pilot",
        "number": study.admitted,
        "token_hash": digest(token),
        **consent.model_dump(exclude={"consent"}),
    }
    trials = schedule(
        preparation.pairs, len(preparation.models), design.trials, design.seed or 0, study.admitted
    )
    # A whole hall may join at once, and the ORM would double the cost.
    session.connection().execute(insert(Listener), listener)
    session.connection().execute(
        insert(StoredTrial),
        [
            {"listener_id": listener["id"], "number": number, **trial._asdict()}
            for number, trial in enumerate(trials, 1)
        ],
    )
    study.admitted += 1
