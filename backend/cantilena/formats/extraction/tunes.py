"""Which part a musician would call the tune."""

import re
from collections.abc import Sequence

import numpy as np

from cantilena.arrays import FloatArray
from cantilena.errors import InputError
from cantilena.formats.score import Part

# The first pattern that a name matches gives its merit.
_NAMES = (
    (-2.0, r"\bback(ing|ground|up)|\bcounter[ -]?mel|\bharmony|\b(oo|aa)hs?\b"),
    (6.0, r"melod|\btune\b|\btheme\b|\bair\b"),
    (4.0, r"sopr|\bcant(us|o)\b|superius|\btreble\b|discant|^s\.?( ?[1i])?$"),
    (4.0, r"vocal|gesang|singstimme"),
    (1.0, r"\blead\b|\bsolo|\bvo(ice|ix|ce|z|x)\b(?! \d)|\bsing|\bchant\b"),
    (-2.0, r"\bbass|\bbajo|accomp|chord(?<!harpsichord)|\bpad\b|\bdrone"),
    (-2.0, r"\bleft\b|\bl\.?h\b|continuo|percussion|timpani|effects|descant"),
)
_WEIGHTS = {
    "its name says so": 1.0,
    "it has the words": 4.0,
    "it is the highest line": 2.0,
    "it moves one note at a time": 1.0,
    "it plays throughout": 3.0,
    "it moves as a tune does": 2.0,
    "it comes first": 0.8,
}
# Higher is likelier, up to the top of the treble staff: above it play descants and bells.
_REGISTERS = {36: -1.8, 60: 0.0, 72: 0.9, 79: 1.1, 96: 0.5}


def choose_part(parts: Sequence[Part], wanted: str | None) -> tuple[int, str]:
    """The index of the part that was asked for, or else of the tune, and the reason for it."""
    if wanted:
        return _find(parts, wanted.strip().casefold()), "it was asked for"
    whole = [index for index, part in enumerate(parts) if not part.inner]
    if len(whole) == 1:
        return whole[0], "it is the only staff"
    merits = _merits([parts[index] for index in whole]) * list(_WEIGHTS.values())
    second, best = np.argsort(merits.sum(axis=1), kind="stable")[-2:]
    return whole[best], list(_WEIGHTS)[np.argmax(merits[best] - merits[second])]


def _find(parts: Sequence[Part], wanted: str) -> int:
    ids = [str(number) for number in range(1, len(parts) + 1)]
    names = [part.name.casefold() for part in parts]
    for labels in (ids, names):
        if wanted in labels:
            return labels.index(wanted)
    for index, name in enumerate(names):
        if wanted in name and not wanted.isdigit():
            return index
    listed = ", ".join(
        f"{id} {part.name}".strip() for id, part in zip(ids[:20], parts, strict=False)
    )
    raise InputError(f"it has no part {wanted!r}; its parts are {listed}")


def _merits(parts: Sequence[Part]) -> FloatArray:
    """A row for each part and a column for each of `_WEIGHTS`, most of them from 0 to 1."""
    heights, singles, spans, motions = np.array([_measure(part) for part in parts]).T
    names = [_name_merit(part.name) for part in parts]
    sung = [min(part.sung / 0.6, 1.0) for part in parts]
    first = 1 / np.arange(1, len(parts) + 1)
    presence = np.minimum(spans / spans.max() / 0.6, 1.0)
    register = np.interp(heights, list(_REGISTERS), list(_REGISTERS.values()))
    return np.column_stack((names, sung, register, singles, presence, motions, first))


def _name_merit(name: str) -> float:
    return next((merit for merit, words in _NAMES if re.search(words, name.lower())), 0.0)


def _measure(part: Part) -> tuple[float, float, float, float]:
    """Its top line's mean pitch, share of single notes, time sounding and share of small moves."""
    notes = part.notes
    order = np.lexsort((-notes.pitches, notes.onsets))
    tops = notes.take(order[np.flatnonzero(np.diff(notes.onsets[order], prepend=-1))])
    moves = np.abs(np.diff(tops.pitches))
    motion = np.count_nonzero((moves > 0) & (moves <= 4)) / max(len(moves), 1)
    lengths = tops.ends - tops.onsets
    lengths[:-1] = np.minimum(2 * lengths[:-1], np.diff(tops.onsets))  # staccato is not silence
    single = len(tops.pitches) / len(notes.pitches)
    return tops.pitches.mean(), single, max(lengths.sum(), 1), min(motion / 0.5, 1.0)
