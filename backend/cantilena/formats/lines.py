"""One line of notes from a part that has chords or several voices."""

import numpy as np

from cantilena.formats.score import Notes


def top_line(notes: Notes, *, legato: bool = False) -> Notes:
    """The highest note at each onset, unless a higher one is still held.

    A note that is kept cuts short the one before it. In playing, notes overlap, so with `legato`
    a held note hides only one that it covers for more than half of its length.
    """
    if (notes.onsets[1:] >= notes.ends[:-1]).all() and (notes.ends > notes.onsets).all():
        return notes
    notes = notes.take(np.lexsort((-notes.ends, -notes.pitches, notes.onsets)))
    tops = np.flatnonzero(np.diff(notes.onsets, prepend=-1))
    fermatas = np.logical_or.reduceat(notes.fermatas, tops)  # a chord's fermata is on any note
    notes = notes.take(tops)._replace(fermatas=fermatas)
    exposed_by = (notes.onsets + notes.ends) // 2 if legato else notes.onsets
    kept: list[int] = []
    held_pitch = held_until = 0
    rows = zip(notes.pitches.tolist(), exposed_by.tolist(), notes.ends.tolist(), strict=True)
    for row, (pitch, time, end) in enumerate(rows):
        if pitch >= held_pitch or time >= held_until:
            kept.append(row)
            held_pitch, held_until = pitch, end
    line = notes.take(np.array(kept))
    return line._replace(ends=np.minimum(line.ends, np.append(line.onsets[1:], line.ends[-1])))
