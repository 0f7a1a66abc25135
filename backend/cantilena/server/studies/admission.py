"""Letting listeners in. A whole hall may arrive at once, so they are let in together."""

import math
import secrets
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Text, bindparam, cast, func, insert, select, update

from cantilena.listening import Preparation, schedule
from cantilena.listening.design import MAX_LISTENERS
from cantilena.server.db import Batches, Record, new_id
from cantilena.server.errors import Conflict, NotFound
from cantilena.server.studies.listener_schemas import Admission, Consent, Invitation
from cantilena.server.studies.runs import THIS_LISTENER, design_of, digest
from cantilena.server.studies.tables import Listener, StoredTrial, Study

_SECONDS_BEFORE, _SECONDS_TO_DECIDE = 40, 6

_DOCUMENTS = [cast(column, Text).label(column.key) for column in (Study.design, Study.preparation)]
_COLUMNS = Study.id, Study.name, Study.status, Study.admitted, *_DOCUMENTS
_preparation_of = lru_cache(64)(Preparation.model_validate_json)
_THIS_STUDY = Study.code == bindparam("given")
_READ = select(*_COLUMNS).where(_THIS_STUDY)
_LOCK = update(Study).where(_THIS_STUDY).values(admitted=Study.admitted).returning(*_COLUMNS)
_COUNT = update(Study).where(Study.id == bindparam("study"))


async def invitation(batches: Batches, code: str) -> Invitation:
    """What the study with this code asks of a listener."""
    return await batches.read(_invite, code, None)


async def join(batches: Batches, code: str, consent: Consent) -> Admission:
    """Give a new listener the next place in the schedule, or a returning one their own."""
    await invitation(batches, code)  # so that a wrong code takes no lock
    token = secrets.token_urlsafe(24)
    if refusal := await batches.write_locked(_admit, code, (consent, digest(token))):
        raise Conflict(refusal)
    return Admission(token=token)


def _announced(study: Record | None) -> Record:
    if study is None:
        raise NotFound("no study has this code")
    if study.status == "draft":
        raise Conflict("this study has not opened yet")
    return study


def _invite(connection: Connection, code: str, callers: list[None]) -> list[Invitation]:
    study = _announced(connection.execute(_READ, {"given": code}).first())
    design, preparation = design_of(study.design), _preparation_of(study.preparation)
    seconds = design.trials * (design.melodies * preparation.seconds + _SECONDS_TO_DECIDE)
    terms = Invitation(
        name=study.name,
        status=study.status,
        minutes=math.ceil((_SECONDS_BEFORE + seconds) / 60),
        **design.model_dump(include=set(Invitation.model_fields)),
    )
    return [terms] * len(callers)


def _admit(
    connection: Connection, code: str, callers: list[tuple[Consent, str]]
) -> list[str | None]:
    """Why each caller is turned away, if they are. The others' token hashes are stored."""
    study = _announced(connection.execute(_LOCK, {"given": code}).first())
    phase = {"study_id": study.id, "pilot": study.status == "pilot"}
    places = _places_left(connection, study)
    participants = _participants(connection, phase, [consent for consent, _ in callers])
    newcomers: list[dict[str, Any]] = []
    returning: list[dict[str, Any]] = []

    def let_in(consent: Consent, token_hash: str) -> str | None:
        pid, session = consent.prolific_pid, consent.prolific_session_id
        if pid in participants:
            # A participant's id is known to all they have worked for; the session's is not.
            if session is None or session != participants[pid]["prolific_session_id"]:
                return "this participant has already joined; carry on in the browser first used"
            returning.append({"listener": participants[pid]["id"], "token_hash": token_hash})
        elif study.status == "closed":
            return "this study has closed"
        elif len(newcomers) >= places:
            return "this study has all the listeners that it needs"
        else:
            place = {"id": new_id(), "number": study.admitted + len(newcomers)}
            told = consent.model_dump(exclude={"consent"})
            newcomers.append({**phase, **place, **told, "token_hash": token_hash})
            if pid:
                participants[pid] = newcomers[-1]
        return None

    refusals = [let_in(*caller) for caller in callers]
    if newcomers:
        _enrol(connection, study, newcomers)
    if returning:
        connection.execute(update(Listener).where(THIS_LISTENER), returning)
    return refusals


def _places_left(connection: Connection, study: Record) -> int:
    design = design_of(study.design)
    if design.stop_when_full and study.status == "open":
        finished = select(func.count(Listener.score)).filter_by(study_id=study.id, pilot=False)
        if connection.execute(finished).scalar_one() >= (design.planned_listeners or 0):
            return 0
    return int(MAX_LISTENERS - study.admitted)


def _participants(
    connection: Connection, phase: dict[str, Any], consents: list[Consent]
) -> dict[str | None, dict[str, Any]]:
    """Those of these Prolific participants who have joined before."""
    pids = [consent.prolific_pid for consent in consents if consent.prolific_pid]
    if not pids:
        return {}
    earlier = select(Listener.id, Listener.prolific_pid, Listener.prolific_session_id)
    rows = connection.execute(earlier.filter_by(**phase).where(Listener.prolific_pid.in_(pids)))
    return {row.prolific_pid: row._asdict() for row in rows}


def _enrol(connection: Connection, study: Record, newcomers: list[dict[str, Any]]) -> None:
    design, preparation = design_of(study.design), _preparation_of(study.preparation)
    plan = preparation.pairs, len(preparation.models), design.trials, design.seed or 0
    trials = [
        {"listener_id": listener["id"], "number": number, **trial._asdict()}
        for listener in newcomers
        for number, trial in enumerate(schedule(*plan, listener["number"]), 1)
    ]
    connection.execute(insert(Listener), newcomers)
    connection.execute(insert(StoredTrial), trials)
    connection.execute(_COUNT, {"study": study.id, "admitted": study.admitted + len(newcomers)})
