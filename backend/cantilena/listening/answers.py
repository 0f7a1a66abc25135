"""A study's answers as parallel arrays: how they are scored, and which are left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cantilena.arrays import BoolArray, FloatArray, IntArray
from cantilena.listening.design import CHOICES, Exclusions, Kind

_SOUND_CHECK_TRIES = 2
_SUSPICIOUS_RUN = 5


class Answer(NamedTuple):
    """One answer, with what is known of the listener who gave it."""

    listener: int
    pair: int
    model: int
    real_first: bool
    choice: int
    known: bool = False
    finished: bool = True
    training: str | None = None
    sound_check_tries: int | None = None


@dataclass(frozen=True)
class Answers:
    """Many answers, with a column for each field of `Answer`."""

    listener: IntArray
    pair: IntArray
    model: IntArray
    real_first: BoolArray
    choice: IntArray
    known: BoolArray
    finished: BoolArray
    training: NDArray[np.object_]
    sound_check_tries: FloatArray
    """Not a number where the listener never passed it."""

    @classmethod
    def of(cls, rows: Sequence[Sequence[object]]) -> Self:
        """The columns of rows that begin like an `Answer`."""
        kinds = (int, int, int, bool, int, bool, bool, object, float)
        columns = list(zip(*rows, strict=True)) or [()] * len(kinds)
        return cls(*(np.array(column, kind) for column, kind in zip(columns, kinds, strict=False)))

    def __getitem__(self, chosen: BoolArray) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    def __len__(self) -> int:
        return len(self.choice)

    @property
    def seats(self) -> IntArray:
        """The listeners renumbered from 0 with no gaps."""
        return np.unique(self.listener, return_inverse=True)[1]

    def scores(self, kind: Kind) -> FloatArray:
        """How well each answer tells real from generated, from 0 to 1. Chance is one half.

        A rating scores the share of that listener's ratings of the other origin that it is on
        the right side of, ties counting half, and is not a number if there are none. A listener's
        mean is then the area under their ROC curve, which is what a pair's accuracy estimates.
        """
        if kind != "rating":
            return np.asarray((self.choice == 0) == self.real_first, float)
        seats, real = self.seats, self.real_first.astype(int)
        tallies = np.zeros((len(self), 2, len(CHOICES[kind])))
        np.add.at(tallies, (seats, real, self.choice), 1)
        others = tallies[seats, 1 - real]
        worse = np.sign(np.arange(others.shape[1]) - self.choice[:, None])
        with np.errstate(invalid="ignore"):
            lead = (others * worse).sum(axis=1) / others.sum(axis=1)
        return np.asarray((1 + np.where(self.real_first, lead, -lead)) / 2)

    def exclusion_reasons(self, rules: Exclusions) -> NDArray[np.str_]:
        """The name of the first rule that leaves each answer out; empty where it counts."""
        seats = self.seats
        given = np.bincount(seats)[seats]
        _, kinds, alike = np.unique(
            seats * len(CHOICES["rating"]) + self.choice, return_inverse=True, return_counts=True
        )
        broken = {
            "unfinished": ~self.finished,
            "failed_sound_check": ~(self.sound_check_tries <= _SOUND_CHECK_TRIES),
            "same_answer": (alike[kinds] == given) & (given >= _SUSPICIOUS_RUN),
            "known_tunes": self.known,
        }
        applied = [faults & getattr(rules, name) for name, faults in broken.items()]
        return np.select(applied, list(broken), "")


def means_by(groups: IntArray, scores: FloatArray) -> FloatArray:
    """The mean score of each group, where groups are numbered from 0 with no gaps."""
    return np.asarray(np.bincount(groups, scores) / np.bincount(groups), float)
