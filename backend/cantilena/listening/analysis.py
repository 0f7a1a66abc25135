"""From a study's answers to its results."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import NormalDist

import numpy as np

from cantilena.documents import Document
from cantilena.listening.answers import Answers, means_by
from cantilena.listening.design import CHOICES, TRAININGS, Design
from cantilena.listening.intervals import (
    Interval,
    anytime_interval,
    around,
    bootstrap_interval,
    hoeffding_epsilon,
)
from cantilena.listening.verdicts import Verdict, conclusion, verdict_of

_LOOKS = 60


class Hoeffding(Interval):
    """Hoeffding's bound on the mean of listeners' scores, for a sample size fixed beforehand."""

    epsilon: float | None
    delta: float
    epsilon_per_answer: float | None
    """As the MPSG paper has it, taking every answer as independent. For comparison only."""


class Detection(Document):
    """Signal detection over trials of one melody, with half a count added to every cell."""

    hit_rate: float
    """Real melodies called real."""
    false_alarm_rate: float
    """Generated melodies called real."""
    d_prime: float
    bias: float
    """The criterion c: above 0, listeners lean towards saying "model"."""


class Ratings(Document):
    """How often each rating was given, from very good to bad."""

    real: list[int]
    generated: list[int]


class Estimate(Document):
    """How well some listeners told real melodies from generated ones."""

    label: str
    listeners: int
    answers: int
    accuracy: float | None
    """The mean of listeners' own means. For ratings, how often real is rated above generated."""
    hoeffding: Hoeffding
    anytime: Interval
    """Valid however often it is looked at. Until the study closes it counts finished listeners."""
    bootstrap: Interval | None
    """Over listeners and melodies; it needs five of each."""
    verdict: Verdict
    """From the anytime-valid interval."""
    detection: Detection | None
    ratings: Ratings | None


class PairResult(Document):
    """How one real passage fared against its twin."""

    pair: int
    answers: int
    accuracy: float


class Look(Interval):
    """The running accuracy and its anytime-valid interval, after so many listeners."""

    listeners: int
    accuracy: float


class Results(Estimate):
    """The estimate under the study's exclusion rules, and the same answers cut in other ways."""

    conclusion: str
    """The verdict in a plain sentence."""
    without_exclusions: Estimate
    excluded: dict[str, int]
    """The number of answers that each rule left out."""
    by_model: list[Estimate]
    """The most convincing model first."""
    by_training: list[Estimate]
    by_pair: list[PairResult]
    scores: list[float]
    """Each listener's mean, ascending."""
    course: list[Look]


def analyse(answers: Answers, design: Design, models: Sequence[str], closed: bool) -> Results:
    """Everything that a study's answers show. `models` are the names, in the pairs' numbering."""
    reasons = answers.exclusion_reasons(design.exclusions)
    kept = answers[reasons == ""]
    of = partial(estimate, design=design, closed=closed)
    overall = of("all", kept)
    by_model = [of(name, kept[kept.model == place]) for place, name in enumerate(models)]
    groups = [(level, kept[kept.training == level]) for level in (*TRAININGS, None)]
    scorable = _scorable(kept, design)
    scores = scorable.scores(design.kind)
    pairs, places, heard = np.unique(scorable.pair, return_inverse=True, return_counts=True)
    return Results(
        **dict(overall),
        conclusion=conclusion(overall.anytime, overall.bootstrap, design, len(models)),
        without_exclusions=of("without exclusions", answers),
        excluded=Counter(reasons[reasons != ""].tolist()),
        by_model=sorted(by_model, key=lambda one: 2 if one.accuracy is None else one.accuracy),
        by_training=[of(level or "not stated", some) for level, some in groups if len(some)],
        by_pair=[
            PairResult(pair=pair, answers=count, accuracy=accuracy)
            for pair, count, accuracy in zip(pairs, heard, means_by(places, scores), strict=True)
        ],
        scores=np.sort(means_by(scorable.seats, scores)).tolist(),
        course=_course(scorable[scorable.finished | closed], design),
    )


def _scorable(answers: Answers, design: Design) -> Answers:
    return answers[~np.isnan(answers.scores(design.kind))]


def estimate(label: str, given: Answers, design: Design, closed: bool) -> Estimate:
    """The accuracy of some answers, with its intervals and verdict."""
    answers = _scorable(given, design)
    seats, scores = answers.seats, answers.scores(design.kind)
    means = means_by(seats, scores)
    accuracy = float(means.mean()) if len(means) else None
    # A score that can still change is no term of a sequence.
    settled = np.bincount(seats, answers.finished | closed) > 0
    anytime = anytime_interval(means[settled], design.delta)
    # A rated melody also moves the scores of those that it is compared with (as in DeLong's
    # variance), so its full influence is twice its own score's distance from the mean.
    influence = 2 * scores - means[seats] if design.kind == "rating" else scores
    return Estimate(
        label=label,
        listeners=len(means),
        answers=len(given),
        accuracy=accuracy,
        hoeffding=_hoeffding(accuracy, len(means), len(answers), design.delta),
        anytime=anytime,
        bootstrap=bootstrap_interval(influence, seats, answers.pair, design.delta),
        verdict=verdict_of(anytime, design.margin),
        detection=_detection(given) if design.kind == "single" and len(given) else None,
        ratings=_ratings(given) if design.kind == "rating" else None,
    )


def _hoeffding(accuracy: float | None, listeners: int, answers: int, delta: float) -> Hoeffding:
    if accuracy is None:
        return Hoeffding(low=0, high=1, epsilon=None, delta=delta, epsilon_per_answer=None)
    epsilon = hoeffding_epsilon(listeners, delta)
    return Hoeffding(
        **dict(around(accuracy, epsilon)),
        epsilon=epsilon,
        delta=delta,
        epsilon_per_answer=hoeffding_epsilon(answers, delta),
    )


def _detection(answers: Answers) -> Detection:
    hits, false_alarms = (
        ((answers.choice[heard] == 0).sum() + 0.5) / (heard.sum() + 1)
        for heard in (answers.real_first, ~answers.real_first)
    )
    z = NormalDist().inv_cdf
    return Detection(
        hit_rate=hits,
        false_alarm_rate=false_alarms,
        d_prime=z(hits) - z(false_alarms),
        bias=-(z(hits) + z(false_alarms)) / 2,
    )


def _ratings(answers: Answers) -> Ratings:
    real, generated = (
        np.bincount(answers.choice[heard], minlength=len(CHOICES["rating"])).tolist()
        for heard in (answers.real_first, ~answers.real_first)
    )
    return Ratings(real=real, generated=generated)


def _course(answers: Answers, design: Design) -> list[Look]:
    means = means_by(answers.seats, answers.scores(design.kind))
    counts = np.linspace(1, len(means), min(len(means), _LOOKS)).round().astype(int)
    return [
        Look(
            **dict(anytime_interval(means[:count], design.delta)),
            listeners=count,
            accuracy=means[:count].mean(),
        )
        for count in counts
    ]
