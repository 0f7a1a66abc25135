"""The default algorithm: many experts on the corpus and on the melody so far, and a learned gate.

`page` writes notes as integers, with the key and bar that `hearing` has gathered so far. `pitch`
and `rhythm` declare the experts of each `question`. `library` counts a corpus for them, and
`teaching` fits the gates that weigh them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from cantilena.algorithms.contract import Frame, Model, Prediction, Walk
from cantilena.algorithms.mixture.habits import Habits
from cantilena.algorithms.mixture.library import Library, Reading
from cantilena.algorithms.mixture.page import Page
from cantilena.algorithms.mixture.pitch import PITCH
from cantilena.algorithms.mixture.question import Question
from cantilena.algorithms.mixture.rhythm import RHYTHM
from cantilena.algorithms.mixture.teaching import teach
from cantilena.algorithms.mixture.walk import MixtureWalk
from cantilena.algorithms.outcomes import NEW_RHYTHM_BITS, by_melody, in_batches, predictions
from cantilena.arrays import FloatArray, IntArray
from cantilena.documents import Document
from cantilena.melody import Melody, NoteTable
from cantilena.models.gate import Gate
from cantilena.progress import Progress, portion
from cantilena.representation.rhythms import Rhythms

_EVIDENCE = {PITCH: (0.35, 0.65), RHYTHM: (0.25, 0.15)}
"""What the gate's bits and the long-term experts' count for in recognition."""


class MixtureParameters(Document):
    """The mixture needs no settings."""

    prior: bool = True
    """Start the gates from weights fitted on 4,000 fiddle and fife tunes, not from nothing."""


@dataclass(frozen=True)
class Mixture(Model):
    """A corpus's counts, and the gates that weigh them."""

    Parameters = MixtureParameters

    parameters: MixtureParameters
    library: Library
    gates: dict[str, Gate]
    habits: Habits
    signatures: tuple[int, ...]
    """The key signatures that the corpus often uses."""

    @classmethod
    def fit(
        cls, melodies: Sequence[Melody], parameters: MixtureParameters, progress: Progress
    ) -> Self:
        rhythms = Rhythms.of(NoteTable.of(melodies))
        library = Library.of(melodies, rhythms, portion(progress, 0, 0.3))
        gates = teach(melodies, rhythms, library, parameters.prior, portion(progress, 0.3, 1))
        used = Counter(melody.key.fifths for melody in melodies if melody.key)
        usual = tuple(fifths for fifths, uses in used.most_common() if uses >= used.total() / 16)
        return cls(rhythms, parameters, library, gates, Habits.of(melodies), usual)

    def bits(self, melodies: Sequence[Melody]) -> list[FloatArray]:
        """A weighted sum of costs, since the gate's own leans on what all styles have in common."""
        if not melodies:
            return []
        page = Reading.BARE.page(melodies, self.rhythms)
        costs = np.zeros(len(page.rows))
        for question, (gate_weight, corpus_weight) in _EVIDENCE.items():
            lore = self.library.lore(question, Reading.BARE)
            for rows in in_batches(question.asked(page)):
                asked = page.take(rows)
                chances = self._answer(Reading.BARE, question, asked)
                gate_bits = -np.log2(chances[np.arange(len(rows)), asked[question.name]])
                costs[rows] += gate_weight * gate_bits + corpus_weight * question.testimony(
                    asked, lore
                )
        costs[page["rhythm"] > len(self.rhythms)] += NEW_RHYTHM_BITS * _EVIDENCE[RHYTHM][0]
        ending = page.notes["ending"]
        costs[np.roll(ending, -1)] += costs[ending]
        wholes = zip(by_melody(costs[~ending], melodies), self.habits.bits(melodies), strict=True)
        return [notes + whole / len(notes) for notes, whole in wholes]

    def predict(self, melodies: Sequence[Melody]) -> list[Prediction]:
        readings = [Reading.for_predicting(melody) for melody in melodies]
        made = {}
        for reading in set(readings):
            alike = [one for one, its in zip(melodies, readings, strict=True) if its is reading]
            made[reading] = iter(self._predict(alike, reading))
        return [next(made[reading]) for reading in readings]

    def walk(self, frame: Frame, walkers: int) -> Walk:
        answer = partial(self._answer, Reading.WHOLE)
        return MixtureWalk(frame, walkers, self.rhythms, self.signatures, answer)

    def _predict(self, melodies: Sequence[Melody], reading: Reading) -> list[Prediction]:
        page = reading.page(melodies, self.rhythms)
        batches = [page.take(rows) for rows in in_batches(PITCH.asked(page))]
        pitch, rhythm = (
            map(partial(self._answer, reading, one), batches) for one in (PITCH, RHYTHM)
        )
        return predictions(melodies, self.rhythms, pitch, rhythm)

    def _answer(self, reading: Reading, question: Question, page: Page) -> FloatArray:
        shortlist = question.shortlist(page, self.library.lore(question, reading))
        return shortlist.distribution(self.gates[question.name])
