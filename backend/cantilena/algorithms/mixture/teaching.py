"""Teaching the gates: each part of a corpus is predicted as if the experts had never seen it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np

from cantilena.algorithms.mixture.library import QUESTIONS, Library, Reading
from cantilena.arrays import IntArray
from cantilena.melody import Melody
from cantilena.models.gate import Choices, Gate
from cantilena.progress import Progress, portion, silent
from cantilena.representation.rhythms import Rhythms
from cantilena.storage import unpack

PRIOR = files(__package__) / "prior.zip"
_PARTS = range(8, 33)
_NOTES_IN_A_PART = 1500
_SMALL_CORPUS = 3000
_EPOCHS = {"pitch": 2, "rhythm": 1}
_RATE, _RATE_FROM_NOTHING = 0.003, 0.015


class Lesson(NamedTuple):
    """Choices, and the candidate that was right in each."""

    choices: Choices
    chosen: IntArray

    @classmethod
    def joined(cls, lessons: Sequence[Self]) -> Self:
        """Several lessons as one."""
        parts = zip(*(lesson.choices for lesson in lessons), strict=True)
        chosen = np.concatenate([lesson.chosen for lesson in lessons])
        return cls(Choices(*map(np.concatenate, parts)), chosen)


def teach(
    melodies: Sequence[Melody], rhythms: Rhythms, library: Library, prior: bool, progress: Progress
) -> dict[str, Gate]:
    """A gate for each question, starting from the prior or from nothing."""
    rng = np.random.default_rng(0)
    lessons = draw_lessons(melodies, rhythms, library, rng, portion(progress, 0, 0.5))
    gates = {}
    for number, (name, lesson) in enumerate(lessons.items()):
        gate = _prior()[name] if prior else Gate.untrained(lesson.choices, rng)
        rate = _RATE if prior else _RATE_FROM_NOTHING
        step = portion(progress, 0.5 + number / 4, 0.75 + number / 4)
        gates[name] = gate.fitted(*lesson, _EPOCHS[name], rate, rng, progress=step)
    return gates


def draw_lessons(
    melodies: Sequence[Melody],
    rhythms: Rhythms,
    library: Library,
    rng: np.random.Generator,
    progress: Progress = silent,
) -> dict[str, Lesson]:
    """A lesson for each question, in every reading. A large corpus is only sampled."""
    notes = sum(map(len, melodies))
    parts = min(len(melodies), max(_PARTS.start, notes // _NOTES_IN_A_PART))
    dealt = np.array_split(rng.permutation(len(melodies)), parts)[: _PARTS.stop]
    lessons: dict[str, list[Lesson]] = {question.name: [] for question in QUESTIONS}
    for number, members in enumerate(dealt):
        part = [melodies[member] for member in members]
        usual = Reading.for_predicting(part[0])
        others = notes < _SMALL_CORPUS or number % 4 == 0
        for reading in dict.fromkeys((usual, Reading.BARE, Reading.WHOLE) if others else (usual,)):
            page = reading.page(part, rhythms)
            counted = Reading.WHOLE.page(part, rhythms) if reading is Reading.STATED else page
            for question in QUESTIONS:
                lore = library.lore(question, reading)
                lore = replace(lore, counts=lore.counts.without(question.count(counted)))
                rows = np.sort(rng.permutation(question.asked(page))[: 2 * _NOTES_IN_A_PART])
                asked = page.take(rows)
                shortlist = question.shortlist(asked, lore)
                chosen = shortlist.places(asked[question.name])
                lessons[question.name].append(Lesson(shortlist.choices, chosen))
        progress((number + 1) / len(dealt))
    return {name: Lesson.joined(lessons.pop(name)) for name in list(lessons)}


@cache
def _prior() -> dict[str, Gate]:
    with unpack(PRIOR.read_bytes(), "the mixture's prior") as package:
        return {question.name: package.value(question.name, Gate) for question in QUESTIONS}
