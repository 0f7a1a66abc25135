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
        return cls(rhythms, parameters, library, gates, usual)

    def bits(self, melodies: Sequence[Melody]) -> list[FloatArray]:
        if not melodies:
            return []
        page = Reading.BARE.page(melodies, self.rhythms)
        costs = np.where(page["rhythm"] > len(self.rhythms), NEW_RHYTHM_BITS, 0)
        for question in (PITCH, RHYTHM):
            outcomes = page[question.name]
            for rows, chances in self._answers(question, page, Reading.BARE):
                costs[rows] -= np.log2(chances[np.arange(len(rows)), outcomes[rows]])
        ending = page.notes["ending"]
        costs[np.roll(ending, -1)] += costs[ending]
        return by_melody(costs[~ending], melodies)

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
        page = page.take(PITCH.asked(page))
        pitch = [chances for _, chances in self._answers(PITCH, page, reading)]
        rhythm = (chances for _, chances in self._answers(RHYTHM, page, reading))
        return predictions(melodies, self.rhythms, pitch, rhythm)

    def _answers(
        self, question: Question, page: Page, reading: Reading
    ) -> Iterator[tuple[IntArray, FloatArray]]:
        """The distributions at every row where a question arises."""
        for rows in in_batches(question.asked(page)):
            yield rows, self._answer(reading, question, page.take(rows))

    def _answer(self, reading: Reading, question: Question, page: Page) -> FloatArray:
        shortlist = question.shortlist(page, self.library.lore(question, reading))
        return shortlist.distribution(self.gates[question.name])
