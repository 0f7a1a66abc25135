"""Drawing a study's melodies: real passages that no model has seen, each with a generated twin."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

import numpy as np

from cantilena.documents import Document
from cantilena.errors import ConstraintError, InputError
from cantilena.generation import Controls, compose
from cantilena.listening.design import Design
from cantilena.listening.holdout import hold_out
from cantilena.listening.passages import FEWEST_NOTES, passages
from cantilena.listening.surface import LeakCheck, check_leaks, match
from cantilena.melody import QUARTER, Melody
from cantilena.progress import Progress, portion, silent
from cantilena.style import Style, Summary

_DEFAULT_TEMPO_BPM = 100.0
_FEWEST_PAIRS = 24
_CANDIDATES = 8
_ROUNDS = 3
_TRAINING_SHARE = 0.2
_HARMLESS_CUE = 0.65
# A twin held inside the real melody's range would always be the narrower of the two.
_RANGE_SLACK = 2


@dataclass(frozen=True)
class Pair:
    """A real passage and its one twin, so that neither is met more often than the other."""

    model: int
    real: Melody
    generated: Melody


def seconds_of(melody: Melody) -> float:
    """How long a stimulus lasts."""
    quarters = (melody.end - int(melody.onsets[0])) / QUARTER
    return quarters * 60 / (melody.tempo_bpm or _DEFAULT_TEMPO_BPM)


class Preparation(Document):
    """How a study's stimuli came about."""

    models: list[Summary]
    """Each model as it was trained again, without the held-out tunes."""
    pairs: int
    tunes: int
    """The held-out tunes that the real passages come from."""
    trials: int
    seconds: float
    """The mean length of a melody."""
    leak_check: LeakCheck
    remarks: list[str]


def draw_stimuli(
    styles: Sequence[Style],
    design: Design,
    real: Sequence[Melody] | None = None,
    progress: Progress = silent,
) -> tuple[list[Pair], Preparation]:
    """Pairs that take the styles in turn. The real side is by default the first style's corpus."""
    rng = np.random.default_rng(design.seed)
    wanted = max(design.pairs or max(2 * design.trials, _FEWEST_PAIRS), design.trials)
    wanted = math.ceil(wanted / len(styles)) * len(styles)
    tunes, corpora = hold_out(
        styles[0].melodies if real is None else real, [one.melodies for one in styles], wanted, rng
    )
    originals = list(islice(_passages(tunes, design), wanted))
    originals = originals[: len(originals) - len(originals) % len(styles)]
    if len(originals) < (2 if design.kind == "rating" else 1):
        raise InputError(
            f"the held-out tunes give too few passages of {FEWEST_NOTES} notes or more for "
            "this study; add melodies to the corpus"
        )
    step = _TRAINING_SHARE / len(styles)
    retrained = [
        style.recipe.train(corpus, style.name, portion(progress, place * step, (place + 1) * step))
        for place, (style, corpus) in enumerate(zip(styles, corpora, strict=True))
    ]
    twins, leak_check = _twins(originals, retrained, rng, portion(progress, _TRAINING_SHARE, 1))
    pairs = [
        Pair(place % len(styles), original, twin)
        for place, (original, twin) in enumerate(zip(originals, twins, strict=True))
    ]
    return pairs, Preparation(
        models=[style.summary() for style in retrained],
        pairs=len(pairs),
        tunes=min(len(tunes), len(pairs)),
        trials=min(design.trials, len(pairs)),
        seconds=float(np.mean([seconds_of(pair.real) for pair in pairs])),
        leak_check=leak_check,
        remarks=list(_remarks(design, len(pairs), len(tunes))),
    )


def _tempo(melody: Melody, design: Design) -> float:
    return design.tempo_bpm or float(np.clip(melody.tempo_bpm or _DEFAULT_TEMPO_BPM, 30, 400))


def _passages(tunes: Sequence[Melody], design: Design) -> Iterator[Melody]:
    """The opening of every tune, then the second passage of every tune, and so on."""
    cuts = (passages(tune, design.seconds * _tempo(tune, design) / 60) for tune in tunes)
    met: set[bytes] = set()
    for passage in filter(None, chain.from_iterable(zip_longest(*cuts))):
        # A tune's repeated strain would recur, as no generated melody does.
        opening = np.diff(passage.pitches[: max(2 * FEWEST_NOTES, len(passage) // 2)]).tobytes()
        if opening not in met:
            met.add(opening)
            yield _rendered(passage, passage, _tempo(passage, design))


def _rendered(melody: Melody, original: Melody, tempo_bpm: float | None) -> Melody:
    """With no fermatas, and the real melody's last duration, whatever lengths a model knows."""
    return replace(
        melody,
        durations=np.append(melody.durations[:-1], original.durations[-1]),
        fermatas=np.zeros_like(melody.fermatas),
        tempo_bpm=tempo_bpm,
    )


def _twins(
    originals: Sequence[Melody],
    styles: Sequence[Style],
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[list[Melody], LeakCheck]:
    """Match each passage from a few candidates, drawing more while some feature still leans."""
    candidates: list[list[Melody]] = [[] for _ in originals]
    for round_ in range(_ROUNDS):
        for place, original in enumerate(originals):
            # Most studies need one round, so it takes most of the bar.
            progress(1 - 0.2**round_ * (1 - 0.8 * place / len(originals)))
            candidates[place] += _candidates(original, styles[place % len(styles)], rng)
        twins = match(originals, candidates)
        leak_check = check_leaks(originals, twins)
        if leak_check.passed and leak_check.cues[0].accuracy <= _HARMLESS_CUE:
            break
    return twins, leak_check


def _candidates(original: Melody, style: Style, rng: np.random.Generator) -> list[Melody]:
    seed = int(rng.integers(2**32))
    for controls in _likenesses(original):
        try:
            composed = compose(style, controls, count=_CANDIDATES, seed=seed)
        except ConstraintError as error:
            refusal = error
            continue
        return [_rendered(one.melody, original, original.tempo_bpm) for one in composed]
    raise InputError(f"{style.name} cannot compose a twin for {original.source}: {refusal}")


def _likenesses(original: Melody) -> Iterator[Controls]:
    """The closest likeness first, then looser ones for a model that cannot manage it."""
    asked = Controls.matching(original).model_dump(exclude_defaults=True) | {
        "lowest": max(int(original.pitches.min()) - _RANGE_SLACK, 0),
        "highest": min(int(original.pitches.max()) + _RANGE_SLACK, 127),
        "pins": [{"onset": int(original.onsets[0]) / QUARTER, "pitch": int(original.pitches[0])}],
    }
    for dropped in (
        (),
        ("final_duration", "quarters"),
        ("metre", "pickup", "pins"),
        ("final_pitch", "lowest", "highest"),
    ):
        asked = {name: value for name, value in asked.items() if name not in dropped}
        yield Controls.parse(asked)


def _remarks(design: Design, pairs: int, tunes: int) -> Iterator[str]:
    if pairs < design.trials:
        yield (
            f"The corpus is small, and only {pairs} of its passages could be held out, so each "
            f"listener gets that many trials instead of {design.trials}."
        )
    if tunes < pairs:
        yield (
            f"The {pairs} real passages come from only {tunes} of the corpus's tunes, so some are "
            "later passages of the same tune."
        )
