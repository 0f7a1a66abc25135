"""How many listeners a study needs, found by running its own verdict on simulated listeners."""

import math
from functools import lru_cache

import numpy as np
from pydantic import Field
from scipy.special import betaln, comb

from cantilena.arrays import BoolArray, FloatArray
from cantilena.documents import Document
from cantilena.listening.design import CHANCE, Delta, Margin, Trials
from cantilena.listening.intervals import log_returns, refutes

_STUDIES = 400
_SIZES = np.unique(np.geomspace(2, 20_000, 220).round().astype(np.int64))


class Assumptions(Document):
    """What a plan takes for granted."""

    trials: Trials = 10
    margin: Margin = 0.1
    delta: Delta = 0.05
    accuracy: float = Field(0.65, ge=0.51, le=0.99)
    """The true accuracy that the study should be able to detect."""
    spread: float = Field(0.1, ge=0.01, le=0.3)
    """The standard deviation of listeners' true accuracies."""
    power: float = Field(0.8, ge=0.5, le=0.95)
    """The wanted chance of reaching the right verdict."""


class Power(Document):
    """The chance of the right verdict with so many simulated listeners."""

    listeners: int
    distinguishable: float
    """If their true accuracy is the assumed one."""
    equivalent: float
    """If on average they are guessing."""


class Plan(Document):
    """The listeners needed; None where 20,000 are not enough."""

    to_distinguish: int | None
    to_show_equivalence: int | None
    for_hoeffding: int
    """For Hoeffding's epsilon to be no more than the margin."""
    curve: list[Power]


@lru_cache(maxsize=64)
def plan(assumptions: Assumptions) -> Plan:
    """Simulate studies of growing size, and see how often each reaches the right verdict."""
    scores = np.arange(assumptions.trials + 1) / assumptions.trials

    def above(tallies: FloatArray, mean: float) -> BoolArray:
        return refutes(tallies @ log_returns(scores, mean), assumptions.delta)

    skilled = _tallies(assumptions.accuracy, assumptions)
    guessing = _tallies(CHANCE, assumptions)
    both_ways = np.stack([guessing, guessing[..., ::-1]])
    narrow = above(both_ways, CHANCE - assumptions.margin) & ~above(both_ways, CHANCE)
    powers = above(skilled, CHANCE).mean(axis=1), narrow.all(axis=0).mean(axis=1)
    to_distinguish, to_show_equivalence = (
        next((int(size) for size in _SIZES[power >= assumptions.power]), None) for power in powers
    )
    shown = 2 * max(to_distinguish or _SIZES[-1], to_show_equivalence or _SIZES[-1])
    return Plan(
        to_distinguish=to_distinguish,
        to_show_equivalence=to_show_equivalence,
        for_hoeffding=math.ceil(math.log(2 / assumptions.delta) / (2 * assumptions.margin**2)),
        curve=[
            Power(listeners=size, distinguishable=distinguishable, equivalent=equivalent)
            for size, distinguishable, equivalent in zip(_SIZES, *powers, strict=True)
            if size <= shown
        ],
    )


def _tallies(accuracy: float, assumptions: Assumptions) -> FloatArray:
    """Sizes by studies by scores: how many listeners so far got each number of trials right."""
    limit = accuracy * (1 - accuracy)
    concentration = max(limit / assumptions.spread**2 - 1, 0.1)
    right = np.arange(assumptions.trials + 1)
    # Skills follow a beta distribution, so the number right is beta-binomial.
    logs = betaln(right + accuracy * concentration, right[::-1] + (1 - accuracy) * concentration)
    chances = comb(assumptions.trials, right) * np.exp(logs - logs.max())
    arrivals = np.diff(_SIZES, prepend=0)[:, None]
    rng = np.random.default_rng(0)
    tallies = rng.multinomial(arrivals, chances / chances.sum(), (len(_SIZES), _STUDIES))
    return tallies.cumsum(axis=0, dtype=np.float64)
