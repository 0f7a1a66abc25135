"""The pitches that a plan allows and prefers, and backward weights that lead towards them."""

import numpy as np

from cantilena.arrays import Float32Array, FloatArray, IntArray
from cantilena.generation.drafting import Draft
from cantilena.generation.echoes import FREE, Echoes
from cantilena.generation.fitting import scale
from cantilena.generation.sketch import Sketch
from cantilena.generation.structure import phrase_ends
from cantilena.melody import PITCHES

SLIP = 1e-7
"""The weight of departing from the plan's own wishes, which only a user's constraint can force."""
_MARGIN = 2
_NARROWEST = 7
_CADENCE_SPACING = 5
KNOBS = {"palette": 0.3, "foreign": 0.02, "arc": 0.5, "reach": 6, "peaks": 1}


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
    inside = (pitches >= line.min()) & (pitches <= line.max()) | (len(np.unique(line)) < 3)
    allowed = np.tile(np.where(inside, 1, SLIP), (len(sketch), 1))
    landmarks = _landmarks(sketch)
    allowed[landmarks] = np.where(sketched[landmarks], 1, SLIP)
    allowed[sketch["pitched"]] = sketched[sketch["pitched"]]
    if draft.unlike is not None:
        allowed[draft.unlike] = inside.clip(min=SLIP) * ~sketched[draft.unlike]
    for note in reversed(np.flatnonzero(echoes.pitch != FREE).tolist()):
        wanted = np.append(allowed[note], 0)[echoes.moves[note]]
        source = allowed[echoes.pitch[note]]
        np.minimum(source, wanted if echoes.binding[note] else wanted.clip(min=SLIP), out=source)
    return np.asarray(allowed / allowed.max(axis=1, keepdims=True).clip(min=SLIP))


def _landmarks(sketch: Sketch) -> list[int]:
    """The notes whose degree belongs to the plan: the cadences, the peak and the lowest point."""
    cadences = [len(sketch) - 1]
    for note in reversed(np.flatnonzero(phrase_ends(sketch)).tolist()):
        if cadences[-1] - note >= _CADENCE_SPACING:
            cadences.append(note)
    if not KNOBS["peaks"]:
        return cadences
    return [*cadences, int(sketch["pitch"].argmax()), int(sketch["pitch"].argmin())]


def palette(draft: Draft, pitches: IntArray) -> FloatArray:
    """A weight for each pitch that keeps a piece to its own scale."""
    line = draft.sketch["pitch"]
    shares = np.bincount(line % 12, minlength=12) / len(line)
    unused = np.full(12, KNOBS["foreign"] / 10)
    # The shorter the sketch, the less it means that a note of the scale is missing from it.
    unused[(scale(draft.key) + draft.key.tonic) % 12] = max(KNOBS["foreign"], 0.88 ** len(line))
    return np.maximum((shares / shares.max()) ** KNOBS["palette"], unused)[pitches % 12]


def tastes(draft: Draft, pitches: IntArray) -> FloatArray:
    """Notes by pitches: the palette, leaning towards the register of that part of the piece."""
    line, reach = draft.sketch["pitch"], int(KNOBS["reach"])
    window = np.hanning(2 * reach + 3)[1:-1]
    register = np.convolve(np.pad(line, reach, "reflect"), window / window.sum(), "valid")
    spread = max(2.0, float(np.std(line - register)))
    lean = np.exp(-0.5 * KNOBS["arc"] * ((pitches - register[:, None]) / spread) ** 2)
    return np.asarray(palette(draft, pitches) * lean.clip(min=1e-3))


def backward_weights(
    allowed: FloatArray, taste: FloatArray, echoes: Echoes, intervals: FloatArray
) -> tuple[Float32Array, IntArray]:
    """How likely each note's pitch is to lead where the plan goes, by the corpus's intervals.

    The weights are notes by the pitch on which the next echo starts (last, if that is not yet
    known) by pitches. They come with the note at which each one's next echo starts.
    """
    notes, size = allowed.shape
    steps = intervals[np.arange(size) - np.arange(size)[:, None] + PITCHES - 1]
    weights = np.ones((notes, size + 1, size), np.float32)
    next_echo = np.full(notes, FREE)
    for note in reversed(range(notes - 1)):
        if echoes.pitch[note] != FREE and echoes.pitch[note + 1] != FREE:
            continue
        moves = steps * taste[note + 1]
        moves *= allowed[note + 1] / moves.sum(axis=1, keepdims=True)
        later, next_echo[note] = weights[note + 1], next_echo[note + 1]
        if echoes.pitch[note + 1] != FREE:
            later, next_echo[note] = np.vstack((np.eye(size) + SLIP, later[-1])), note + 1
        ahead = later @ moves.T
        weights[note] = ahead / ahead.max().clip(min=1e-300) + 1e-20
    return weights, next_echo
