"""Hearing a sketch's structure: where its phrases end, and what echoes what."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cantilena.arrays import BoolArray, IntArray
from cantilena.generation.sketch import Sketch, durations, rests
from cantilena.melody import Metre

_NEIGHBOURS = 3
_LONG = 1.9
# Shorter likenesses come about by chance, and the model supplies those.
_SHORTEST_REPEAT = 4
_SHORTEST_SEQUENCE = 5
_SHORTEST_RHYTHM = 5


class Echo(NamedTuple):
    """Some notes that follow earlier ones."""

    start: int
    source: int
    notes: int


def phrase_ends(sketch: Sketch) -> BoolArray:
    """The last note, and those with a fermata or that outlast their neighbours, rest included."""
    spans = durations(sketch) + np.append(rests(sketch)[1:], 0)
    around = sliding_window_view(np.pad(spans, _NEIGHBOURS), 2 * _NEIGHBOURS + 1)
    ends = (spans >= around[:, :_NEIGHBOURS].max(axis=1)) & (spans >= _LONG * np.median(spans))
    ends &= spans > around[:, _NEIGHBOURS + 1 :].max(axis=1)
    ends[:_NEIGHBOURS] = False
    if np.count_nonzero(sketch["fermata"][:-1]) >= max(1, len(sketch) // 24):
        ends[:] = False  # where the phrases are marked, a long note is just a long note
    ends |= sketch["fermata"]
    ends[-1] = True
    return np.asarray(ends)


def repeats(sketch: Sketch, metre: Metre | None) -> Iterator[Echo]:
    """Passages that come again at the same pitch."""
    columns = (sketch["pitch"], sketch["strain"], *_rhythm(sketch, metre))
    return _echoes(_SHORTEST_REPEAT + (metre is None), *columns)


def sequences(sketch: Sketch, metre: Metre | None, rungs: IntArray) -> Iterator[Echo]:
    """Passages that come again higher or lower, given each note's rung of the scale (or -1)."""
    apart = (rungs[1:] < 0) | (rungs[:-1] < 0)
    steps = np.where(apart, 1000 + np.arange(len(apart)), np.diff(rungs))
    lengths, places = _rhythm(sketch, metre)
    columns = (steps, sketch["strain"][1:], lengths[:-1], lengths[1:], places[:-1])
    for start, source, notes in _echoes(_SHORTEST_SEQUENCE - 1 + 2 * (metre is None), *columns):
        yield Echo(start, source, min(notes + 1, start - source))


def rhythms(sketch: Sketch, metre: Metre | None) -> Iterator[Echo]:
    """Passages whose rhythm comes again."""
    return _echoes(_SHORTEST_RHYTHM, *_rhythm(sketch, metre)) if metre else iter(())


def _rhythm(sketch: Sketch, metre: Metre | None) -> tuple[IntArray, IntArray]:
    """Each note's duration, and its place in the bar, or in the half of a bar of four beats."""
    if metre is None:
        return durations(sketch), np.zeros(len(sketch), np.int64)
    halved = metre.bar % (4 * metre.beat) == 0
    return durations(sketch), sketch["onset"] % (metre.bar // 2 if halved else metre.bar)


def _echoes(shortest: int, *columns: IntArray) -> Iterator[Echo]:
    """Read rows as letters, and take at each place the longest passage that was heard before."""
    letters: dict[tuple[int, ...], str] = {}
    rows = zip(*(column.tolist() for column in columns), strict=True)
    text = "".join(letters.setdefault(row, chr(len(letters))) for row in rows)
    start = 0
    while start + shortest <= len(text):
        end = start + shortest - 1
        while end < len(text) and text.find(text[start : end + 1], 0, start) >= 0:
            end += 1
        if end - start >= shortest:
            yield Echo(start, text.find(text[start:end]), end - start)
            start = end
        else:
            start += 1
