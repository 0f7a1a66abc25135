"""What a listener sends and receives. Nothing here may depend on which melody is real."""

from typing import Annotated, Literal

from pydantic import Field, StrictInt

from cantilena.documents import Document
from cantilena.listening.design import Kind, Training

ProlificId = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]


class Invitation(Document):
    """What someone is told before they agree to take part."""

    name: str
    status: Literal["pilot", "open", "closed"]
    kind: Kind
    trials: int
    minutes: int
    require_full_playback: bool
    consent: str


class Consent(Document):
    """Agreement to take part, with Prolific's URL parameters if there were any."""

    consent: Literal[True]
    prolific_pid: ProlificId | None = None
    """Each participant gets one run. Joining again with the same session id resumes it."""
    prolific_study_id: ProlificId | None = None
    prolific_session_id: ProlificId | None = None


class Admission(Document):
    """The listener's bearer token, which reaches their own run and nothing else."""

    token: str


class Profile(Document):
    """What the listener's page finds out before the first trial."""

    training: Training | None = None
    sound_check_tries: int | None = Field(None, ge=1, le=10_000)


class HeardNote(Document):
    """A note: MIDI pitch, and times in quarter notes from the first onset."""

    pitch: int
    onset: float
    duration: float


class Option(Document):
    """A melody, with nothing but its notes."""

    notes: list[HeardNote]


class Trial(Document):
    """The next question."""

    id: str
    number: int
    """Counted from 1."""
    tempo_bpm: float
    options: list[Option]
    """Two melodies for a pair, and otherwise one."""


class Reply(Document):
    """An answer. Sending the same choice again changes nothing."""

    choice: StrictInt = Field(ge=0, le=3)
    """Pair: which option is real. Single: 0 real, 1 model. Rating: 0 very good to 3 bad."""
    known: bool = False
    """The listener knew a tune."""
    plays: list[Annotated[int, Field(ge=0, le=10_000)]] | None = Field(
        None, min_length=1, max_length=2
    )
    """How often each option was started."""
    seconds: float | None = Field(None, ge=0, le=10**9)
    """From showing the trial to answering it."""


class Receipt(Document):
    """The answer is stored."""

    remaining: int
    next: Trial | None = Field(None, exclude_if=lambda trial: trial is None)
    """Given `with_next`, unless this was the last answer or a repeat."""


class Debrief(Document):
    """What a listener is told after their last answer."""

    score: float
    crowd_score: float | None
    """The mean of the others who have finished."""
    crowd_listeners: int
    completion_url: str | None
