"""Keeping a new melody in character.

A model knows the average of its corpus, but no real tune is average: one leaps, another recites,
a third keeps to five notes. So each voice tallies the kinds of note that it has written, and
leans towards those of which it has had fewer than the sketch had by about this point.
"""

import numpy as np

from cantilena.arrays import BoolArray, FloatArray, IntArray
from cantilena.compiled import kernel

# How hard to lean on each trait: the value, its recurrence, the move to it, and the turn.
PITCH_GAINS = (1.7, 1.7, 1.7, 3.5)
DURATION_GAINS = (3.0, 3.0, 0.0, 0.0)

_TRAITS = 4
_BLUR = 14
_PRIOR = 0.5
_PRIOR_IF_ABSENT = 0.35
_MOST_LEAN = 2.0
_MEMORY = 128
_LONGEST_RECURRENCE = 6
_WIDEST_LEAP = 8


class Character:
    """The tallies of several voices, of their pitches or of their durations.

    Values are columns of the plan. Only the notes that are `free` to choose are counted.
    """

    def __init__(
        self,
        sketched: IntArray,
        free: BoolArray,
        columns: int,
        gains: tuple[float, ...],
        voices: int,
    ) -> None:
        self._free, self._columns, self._gains = free, columns, np.array(gains)[:, None]
        self._turns = np.cumsum(free) - 1
        kinds = np.zeros((np.count_nonzero(free), _TRAITS, max(columns, _WIDEST_LEAP + 1)))
        for turn, note in enumerate(np.flatnonzero(free).tolist()):
            traits = _traits(sketched[None, :], note, columns)[0, sketched[note]]
            kinds[turn, np.arange(_TRAITS), traits] = 1
        self._due = _blurred(kinds).cumsum(axis=0)
        self._due += np.where(kinds.any(axis=0), _PRIOR, _PRIOR_IF_ABSENT)
        self._tallies = np.full((voices, *kinds.shape[1:]), _PRIOR)
        self._traits = np.zeros((voices, columns, _TRAITS), np.int64)
        self._voices = np.arange(voices)[:, None]

    def lean(self, lines: IntArray, note: int) -> FloatArray:
        """Voices by columns: a weight for each choice of a note, given the lines so far."""
        if not self._free[note]:
            return np.ones(1)
        self._traits = _traits(lines, note, self._columns)
        owed = np.log(self._due[self._turns[note]] / self._tallies) * self._gains
        lean = owed[self._voices[:, None], np.arange(_TRAITS), self._traits].sum(axis=2)
        return np.asarray(np.exp(lean.clip(-_MOST_LEAN, _MOST_LEAN)))

    def tally(self, note: int, chosen: IntArray) -> None:
        """Count what each voice chose, after its `lean`."""
        if self._free[note]:
            traits = self._traits[self._voices[:, 0], chosen]
            self._tallies[self._voices, np.arange(_TRAITS), traits] += 1

    def select(self, voices: IntArray) -> None:
        """Keep these voices."""
        self._tallies = self._tallies[voices]


def _blurred(rows: FloatArray) -> FloatArray:
    """Each row as the mean of those around it, so that no single note can be read back."""
    if len(rows) == 0:
        return rows
    sums = np.pad(rows, ((_BLUR + 1, _BLUR), (0, 0), (0, 0)), "symmetric").cumsum(axis=0)
    return np.asarray((sums[2 * _BLUR + 1 :] - sums[: len(rows)]) / (2 * _BLUR + 1))


@kernel
def _traits(lines: IntArray, note: int, columns: int) -> IntArray:
    """Lines by columns by traits: what kind of note each column would be, at this place.

    The traits are the column itself; the length of the passage that it would bring back; the size
    of the move to it; and whether that goes on or turns, after a step or a leap, or goes back.
    """
    traits = np.zeros((len(lines), columns, _TRAITS), np.int64)
    for voice, line in enumerate(lines):
        last_move = 0
        for earlier in range(max(note - _MEMORY, 0), note):
            same = 1
            while same < _LONGEST_RECURRENCE and same <= earlier:
                if line[earlier - same] != line[note - same]:
                    break
                same += 1
            traits[voice, line[earlier], 1] = max(traits[voice, line[earlier], 1], same)
            if earlier and line[earlier] != line[earlier - 1]:
                last_move = line[earlier] - line[earlier - 1]
        for column in range(columns):
            move = column - line[note - 1] if note else 0
            traits[voice, column, 0] = column
            traits[voice, column, 2] = min(abs(move), _WIDEST_LEAP)
            if note > 1 and column == line[note - 2]:
                traits[voice, column, 3] = 5 + (move == 0)
            elif move * last_move:
                traits[voice, column, 3] = 1 + (move * last_move < 0) + 2 * (abs(last_move) > 2)
    return traits
