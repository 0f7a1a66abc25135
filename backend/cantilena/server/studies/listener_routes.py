"""The listener's routes. They are open to all, and each reaches only its caller's own run."""

from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from cantilena.server.studies import admission, runs, trials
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
from cantilena.server.web import RateLimit, address_of, api_router

router = api_router("/api/listen/{code}", "listening")

_bearer = HTTPBearer(scheme_name="listener", description="From joining a study.", auto_error=False)
# A lecture hall, or a whole campus, can share one address.
_JOINS = RateLimit(5000, 60, "new listeners from this address")


async def _caller(
    request: Request,
    code: str,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> runs.Caller:
    token = bearer.credentials if bearer else ""
    return runs.Caller(request.app.state.batches, code.upper(), runs.digest(token))


Caller = Annotated[runs.Caller, Depends(_caller)]


@router.get("/trial", response_model=Trial, responses={204: {"description": "All are answered."}})
async def next_trial(caller: Caller) -> Trial | Response:
    """The next unanswered trial."""
    return await trials.next_trial(caller) or Response(status_code=204)


@router.put("/trials/{trial_id}")
async def answer_trial(caller: Caller, trial_id: str, reply: Reply) -> Receipt:
    """Answer a trial. One that comes too soon gets 409 with `Retry-After`."""
    return await trials.answer(caller, trial_id, reply)


@router.get("")
async def read_invitation(request: Request, code: str) -> Invitation:
    """What a study asks of its listeners."""
    return await admission.invitation(request.app.state.batches, code.upper())


@router.post("")
async def join_study(request: Request, code: str, consent: Consent) -> Admission:
    """Take part."""
    _JOINS.hit(address_of(request))
    return await admission.join(request.app.state.batches, code.upper(), consent)


@router.put("/profile", status_code=204)
async def describe_listener(caller: Caller, profile: Profile) -> None:
    """Give one's musical training and the outcome of the sound check. This is optional."""
    await runs.describe(caller, profile)


@router.get("/debrief")
async def read_debrief(caller: Caller) -> Debrief:
    """One's score and the completion link, after the last answer."""
    return await runs.debrief(caller)


@router.delete("/run", status_code=204)
async def withdraw(caller: Caller) -> None:
    """Withdraw, deleting one's answers and everything else about the run."""
    await runs.withdraw(caller)
