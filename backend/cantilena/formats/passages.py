"""Cutting a long piece into passages, each heard once."""

from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal

import numpy as np

from cantilena.arrays import IntArray
from cantilena.formats.score import Notes, Score
from cantilena.melody import QUARTER, Melody

_FEWEST_NOTES = 8
_SAME = 0.8
_COMPARED_NOTES, _COMPARED_PASSAGES = 200, 32
_UNMETRED_BAR = 4 * QUARTER


def passages(
    line: Notes, score: Score, whole: Melody, size: Literal["sections"] | int
) -> list[Notes]:
    """The line's sections, or its runs of `size` bars within sections.

    Second endings are left out, and so are fragments and passages that repeat an earlier one.
    """
    for start, end in score.later_endings:
        line = line.take((line.onsets < start) | (line.onsets >= end))
    if not len(line.pitches):
        return []
    cuts = sorted({0, *score.sections, *score.keys, int(line.ends[-1])})
    if size != "sections":
        bars = _bar_lines(score, whole, int(line.ends[-1]))
        # Counting from the bar line after each section's start keeps a pickup with its phrase.
        within = (bars[(bars >= start) & (bars < end)] for start, end in pairwise(cuts))
        cuts = sorted({*cuts, *(time for lines in within for time in lines[size::size].tolist())})
    rows = np.unique(np.searchsorted(line.onsets, cuts)).tolist()
    fewest = _FEWEST_NOTES if size == "sections" else min(2 * size, _FEWEST_NOTES)
    found = (line.take(slice(*span)) for span in pairwise(rows) if span[1] - span[0] >= fewest)
    heard: dict[tuple[int, ...], Notes] = {}
    for passage in found:
        pitches = tuple(passage.pitches[:_COMPARED_NOTES].tolist())
        recent = list(heard)[-_COMPARED_PASSAGES:] if size == "sections" else []
        if not any(_alike(pitches, earlier) for earlier in recent):
            heard.setdefault(pitches, passage)
    return list(heard.values())


def _bar_lines(score: Score, whole: Melody, end: int) -> IntArray:
    if score.bar_lines:
        return np.unique([score.downbeat, *score.bar_lines])
    bar = whole.metre.bar if whole.metre else _UNMETRED_BAR
    first_note = int(whole.onsets[0]) - (-score.downbeat % bar)
    return np.arange(first_note + whole.pickup, end, bar)


def _alike(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    return matcher.quick_ratio() >= _SAME and matcher.ratio() >= _SAME
