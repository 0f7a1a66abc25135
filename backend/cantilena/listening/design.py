"""What a study fixes before anyone listens."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from cantilena.documents import Document

Kind = Literal["pair", "single", "rating"]
CHOICES: dict[Kind, tuple[str, ...]] = {
    "pair": ("first", "second"),
    "single": ("real", "model"),
    "rating": ("very good", "good", "not very good", "bad"),
}
"""What each `choice` means, by kind of trial."""

Training = Literal["none", "some", "advanced"]
TRAININGS: tuple[Training, ...] = get_args(Training)

CHANCE = 0.5
MAX_TRIALS = 100
MAX_LISTENERS = 100_000

Trials = Annotated[int, Field(ge=1, le=MAX_TRIALS)]
Margin = Annotated[float, Field(ge=0.02, le=0.25)]
Delta = Annotated[float, Field(ge=0.001, le=0.2)]

CONSENT = (
    "You will hear short melodies. Some were written by people and some by a computer, and we "
    "will ask what you make of them.\n\n"
    "We store your answers, how long they took and what you tell us of your musical training, "
    "with your participant ID if a recruitment site sent you. We do not store your name or your "
    "internet address. Taking part is voluntary: you can withdraw at any time, which deletes "
    "your data."
)


class Exclusions(Document):
    """Which answers are left out of the analysis. They are always kept in the export."""

    known_tunes: bool = True
    """Trials in which the listener said that they knew a tune."""
    unfinished: bool = False
    """Listeners who did not answer every trial."""
    failed_sound_check: bool = False
    """Listeners who did not pass the sound check within two tries."""
    same_answer: bool = False
    """Listeners who gave one and the same answer to five or more trials, and no other."""


class Rules(Document):
    """The part of a design that can be revised until the study opens."""

    planned_listeners: int | None = Field(None, ge=1, le=MAX_LISTENERS)
    """The sample size. By default, enough to show equivalence if listeners are guessing."""
    stop_when_full: bool = False
    """Admit nobody new once that many have finished."""
    margin: Margin = 0.1
    """An accuracy within this distance of one half counts as equivalent to guessing."""
    delta: Delta = 0.05
    """The chance that an interval misses the truth."""
    exclusions: Exclusions = Exclusions()
    require_full_playback: bool = True
    """Refuse an answer that comes sooner than the melodies last."""
    consent: str = Field(CONSENT, min_length=1, max_length=20_000, pattern=r"^[^\x00]*$")
    """Plain text, which listeners agree to first."""
    completion_url: str | None = Field(None, max_length=2000, pattern=r"^https?://[!-~]+$")
    """Where to send listeners after their last answer, such as Prolific's completion link."""


class Design(Rules):
    """A study's trials, and the rules by which it is run and analysed."""

    kind: Kind = "pair"
    """`pair`: which is real? `single`: real or model? `rating`: from very good to bad."""
    trials: Trials = 10
    """For each listener. A corpus too small for so many gets fewer, with a remark."""
    pairs: int | None = Field(None, ge=1, le=200)
    """Real passages, each with a generated twin. By default twice the trials, and at least 24."""
    seconds: float = Field(15, ge=3, le=120)
    """About how long a melody lasts. Longer tunes are cut at the end of a phrase."""
    tempo_bpm: float | None = Field(None, ge=30, le=400)
    """Quarter notes a minute. By default both melodies of a pair take the real one's."""
    seed: int | None = Field(None, ge=0, lt=2**32)
    """Settles the stimuli and every listener's trials. By default it is drawn at random."""

    @property
    def melodies(self) -> int:
        """How many are heard in a trial."""
        return 2 if self.kind == "pair" else 1

    @model_validator(mode="after")
    def _compare(self) -> Self:
        if self.kind == "rating" and self.trials < 2:
            raise ValueError("trials: a listener must rate at least two melodies")
        return self
