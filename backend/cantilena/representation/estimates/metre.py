"""The likeliest metre and bar lines of a melody, from its rhythm alone.

Every metre is tried at every phase, and scored by a linear model of where in the bar the notes,
the long notes and the two ends fall, and of the distances at which the rhythm repeats.
`tools/fit_metre.py` fits the weights.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from cantilena.arrays import FloatArray, IntArray
from cantilena.melody import QUARTER, Melody, Metre

STEP = QUARTER // 4
METRES = [Metre.parse(name) for name in ("4/4", "2/4", "3/4", "6/8", "3/8", "9/8", "3/2", "4/2")]
CANDIDATES: list[tuple[Metre | None, int]] = [
    *((metre, downbeat) for metre in METRES for downbeat in range(0, metre.bar, STEP)),
    (None, 0),
]
"""Each metre with the time of its first bar line, and last free rhythm."""

_CYCLE = int(np.lcm.reduce([metre.bar // STEP for metre in METRES]))
_LAGS = np.array([4, 6, 8, 12, 16, 18, 24, 32, 36, 48, 64])
_ACCENTS = 4
_TRAITS = len(_LAGS) + 6
_NOTES_HEARD = 200


def estimate_metre(melody: Melody) -> tuple[Metre | None, int]:
    """The metre, or None for free rhythm, and the time of the first bar line."""
    return CANDIDATES[(_weights() @ features(melody)).argmax()]


def features(melody: Melody) -> FloatArray:
    """Each kind of accent summed over a cycle that every bar divides, then whole-melody traits."""
    onsets = melody.onsets[:_NOTES_HEARD]
    lengths = np.log2(np.diff(melody.onsets, append=melody.end)[:_NOTES_HEARD] / QUARTER)
    stress = (lengths - lengths.mean()) * (onsets % STEP == 0)
    steps = onsets // STEP
    places, scale = steps % _CYCLE, len(onsets) ** -0.5
    accents = np.zeros((_ACCENTS, _CYCLE))
    accents[0] = np.bincount(places, onsets % STEP == 0, _CYCLE) * scale
    accents[1] = np.bincount(places, stress, _CYCLE) * scale
    accents[2, places[0]] = accents[3, melody.onsets[-1] // STEP % _CYCLE] = 1

    later = steps + _LAGS[:, None]
    echoes = np.searchsorted(steps, later).clip(max=len(steps) - 1)
    repeats = (stress[echoes] * (steps[echoes] == later)) @ stress / (stress @ stress + 1)
    lead = min(onsets[0] / QUARTER, 4)
    traits = [1, lead > 0, lead, lengths.mean(), lengths.std(), scale]
    return np.concatenate((accents.ravel(), repeats, traits))


def weight_layout() -> IntArray:
    """For each candidate and feature, which of the fitted weights applies. Weight 0 is zero.

    The phases of one metre share their weights, turned round the bar. Phase 0, where the file's
    own time 0 is a bar line, has weights of its own for the traits.
    """
    rows, used = [], 1
    for metre in METRES:
        bar = metre.bar // STEP
        for phase in range(bar):
            accents = np.arange(_ACCENTS)[:, None] * bar + (np.arange(_CYCLE) - phase) % bar
            traits = _ACCENTS * bar + np.arange(_TRAITS)
            traits[len(_LAGS) : len(_LAGS) + 3] += 6 * (phase == 0)
            rows.append(used + np.concatenate((accents.ravel(), traits)))
        used += _ACCENTS * bar + _TRAITS + 3
    free = np.concatenate((np.zeros(_ACCENTS * _CYCLE, np.int64), used + np.arange(_TRAITS)))
    return np.array([*rows, free])


@cache
def _weights() -> FloatArray:
    fitted = json.loads(files(__package__).joinpath("metre_weights.json").read_text())
    return np.array(fitted, np.float64)[weight_layout()]
