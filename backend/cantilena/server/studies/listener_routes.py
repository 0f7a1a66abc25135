"""The listener's routes. They are open to all, and each reaches only its caller's own run."""

from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import Engine

from cantilena.server.studies import admission, runs
from cantilena.server.studies.group_commit import commit
from cantilena.server.studies.listener_schemas import (
    Admission,
    Consent,
    Debrief,
    Invitation,
    Profile,
    Receipt,
    Reply,
    Trial,
)
from cantilena.server.web import Db, RateLimit, address_of, api_router

router = api_router("/api/listen/{code}", "listening")

_bearer = HTTPBearer(scheme_name="listener", description="From joining a study.", auto_error=False)
# A lecture hall, or a whole campus, can share one address.
_JOINS = RateLimit(5000, 60, "new listeners from this address")


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    return given.credentials if given else ""


async def _engine(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


Token = Annotated[str, Depends(_token)]
Database = Annotated[Engine, Depends(_engine)]
"""For the busy routes, which share their commits and so have no transaction of their own."""


@router.get("/trial", response_model=Trial, responses={204: {"description": "All are answered."}})
def next_trial(engine: Database, code: str, token: Token) -> Trial | Response:
    """The next unanswered trial."""
    return runs.next_trial(engine, code, token) or Response(status_code=204)


@router.put("/trials/{trial_id}")
def answer_trial(engine: Database, code: str, token: Token, trial_id: str, reply: Reply) -> Receipt:
    """Answer a trial. One that comes too soon gets 409 with `Retry-After`."""
    return runs.answer(engine, code, token, trial_id, reply)


@router.get("")
def read_invitation(session: Db, code: str) -> Invitation:
    """What a study asks of its listeners."""
    return admission.invitation(session, code)


@router.post("")
def join_study(engine: Database, request: Request, code: str, consent: Consent) -> Admission:
    """Take part."""
    _JOINS.hit(address_of(request))
    return commit(engine, lambda session: admission.join(session, code, consent))


@router.put("/profile", status_code=204)
def describe_listener(session: Db, code: str, token: Token, profile: Profile) -> None:
    """Give one's musical training and the outcome of the sound check. This is optional."""
    runs.describe(session, code, token, profile)


@router.get("/debrief")
def read_debrief(session: Db, code: str, token: Token) -> Debrief:
    """One's score and the completion link, after the last answer."""
    return runs.debrief(session, code, token)


@router.delete("/run", status_code=204)
def withdraw(session: Db, code: str, token: Token) -> None:
    """Withdraw, deleting one's answers and everything else about the run."""
    runs.withdraw(session, code, token)
