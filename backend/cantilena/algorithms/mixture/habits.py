"""What marks a style in a melody as a whole: where in the bar it starts, and how long it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cantilena.arrays import FloatArray, IntArray
from cantilena.melody import Melody

_START_WEIGHT, _LENGTH_WEIGHT = 2.0, 3.0
# A floor under each probability, the same for all styles, so that an excerpt is held against none.
_ANY_START, _ANY_LENGTH = 0.03, 0.02


@dataclass(frozen=True)
class Habits:
    """The first onsets of a corpus, sorted, and the spread of the logarithms of its lengths."""

    starts: IntArray
    mean_length: float
    length_deviation: float

    @classmethod
    def of(cls, melodies: Sequence[Melody]) -> Self:
        """Measure a corpus."""
        starts, lengths = _measure(melodies)
        variance = lengths.var() + 0.5 / len(melodies) + 0.01
        return cls(np.sort(starts), float(lengths.mean()), float(variance**0.5))

    def bits(self, melodies: Sequence[Melody]) -> FloatArray:
        """What each melody costs, as recognition weighs it."""
        starts, lengths = _measure(melodies)
        alike = np.searchsorted(self.starts, starts, "right") - np.searchsorted(self.starts, starts)
        start = (alike + 0.5) / (len(self.starts) + 5) + _ANY_START
        length = np.exp(-(((lengths - self.mean_length) / self.length_deviation) ** 2) / 2)
        # The chance of a length within an eighth of this one.
        length = length * 0.1 / self.length_deviation + _ANY_LENGTH
        return np.asarray(
            -_START_WEIGHT * np.log2(start.clip(max=1))
            - _LENGTH_WEIGHT * np.log2(length.clip(max=1))
        )


def _measure(melodies: Sequence[Melody]) -> tuple[IntArray, FloatArray]:
    return np.array([one.onsets[0] for one in melodies]), np.log([len(one) for one in melodies])
