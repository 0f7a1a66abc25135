"""The pitches that a plan allows and prefers, and backward weights that lead towards them."""

import numpy as np

from cantilena.arrays import FloatArray, IntArray
from cantilena.generation.drafting import Draft
from cantilena.generation.echoes import FREE, Echoes
from cantilena.generation.fitting import scale
from cantilena.generation.sketch import Sketch
from cantilena.generation.structure import phrase_ends

SLIP = 1e-40
"""The weight of departing from the plan's own wishes, which only a user's constraint can force."""
_FOREIGN = 8e-6
_MARGIN = 2
_NARROWEST = 7
_FEWEST_PITCHES = 4
_CADENCE_SPACING = 5
_UNUSED = 0.02
_SELDOM = 0.04
_ACCIDENTAL = 4


def compass(sketch: Sketch, lowest: int, highest: int) -> IntArray:
    """The pitches to choose from: the sketch's range and a little more, within the user's."""
    low, high = int(sketch["pitch"].min()), int(sketch["pitch"].max())
    margin = max(_MARGIN, _NARROWEST - (high - low))
    return np.arange(max(low - margin, lowest), min(high + margin, highest) + 1)


def allowances(draft: Draft, pitches: IntArray, echoes: Echoes) -> FloatArray:
    """Notes by pitches: 1 where the plan allows it, 0 where the user does not, or else `SLIP`."""
    sketch = draft.sketch
    line = sketch["pitch"]
    sketched = line[:, None] == pitches
    landmarks, fresh = _landmarks(sketch), echoes.pitch == FREE
    allowed = np.tile(_within(pitches, line), (len(sketch), 1))
    allowed[fresh] = _within(pitches, np.delete(line, [*landmarks, *np.flatnonzero(~fresh)]))
    allowed[landmarks] = np.where(sketched[landmarks], 1, SLIP)
    allowed[:, palette(draft, pitches) == _FOREIGN] *= SLIP**2  # the last thing to give way
    allowed[sketch["pitched"]] = sketched[sketch["pitched"]]
    if draft.unlike is not None:
        allowed[draft.unlike] = _within(pitches, line) * ~sketched[draft.unlike]
    for note in reversed(np.flatnonzero(echoes.pitch != FREE).tolist()):
        wanted = np.append(allowed[note], 0)[echoes.moves[note]]
        source = allowed[echoes.pitch[note]]
        np.minimum(source, wanted if echoes.binding[note] else wanted.clip(min=SLIP), out=source)
    return np.asarray(allowed / allowed.max(axis=1, keepdims=True).clip(min=SLIP))


def _within(pitches: IntArray, line: IntArray) -> FloatArray:
    """A weight that keeps to the range of some notes, if they are enough to have one."""
    if len(np.unique(line)) < _FEWEST_PITCHES:
        return np.ones(len(pitches))
    return np.where((pitches >= line.min()) & (pitches <= line.max()), 1, SLIP)


def _landmarks(sketch: Sketch) -> list[int]:
    """The notes whose degree belongs to the plan: the cadences, the peak and the lowest point."""
    cadences = [len(sketch) - 1]
    for note in reversed(np.flatnonzero(phrase_ends(sketch)).tolist()):
        if cadences[-1] - note >= _CADENCE_SPACING:
            cadences.append(note)
    return [*cadences, int(sketch["pitch"].argmax()), int(sketch["pitch"].argmin())]


def palette(draft: Draft, pitches: IntArray) -> FloatArray:
    """A weight for each pitch that keeps a piece to its own scale, and to its own accidentals."""
    line = draft.sketch["pitch"]
    diatonic = np.isin(pitches % 12, (scale(draft.key) + draft.key.tonic) % 12)
    # The shorter the sketch, the less it means that a note of the scale is missing from it.
    unused = np.where(diatonic, max(_UNUSED, 0.88 ** len(line)), _FOREIGN)
    uses = np.bincount(line % 12, minlength=12)[pitches % 12]
    # Left to itself a model would leave out the notes that give a piece its colour.
    used = np.where(diatonic, np.where(uses < _SELDOM * len(line), 2, 1), _ACCIDENTAL)
    return np.where(uses > 0, used, unused)
