"""From notes as played to notes as written. Notes that are already exact come through unchanged.

Each quarter note is divided in the way that best explains its onsets, given how loosely the part
is played. A performance that no division explains was played without a click, and its beat is
tracked. Lengths are then restored: players and notation programs both release notes early.
"""

from dataclasses import replace

import numpy as np

from cantilena.arrays import FloatArray, IntArray
from cantilena.formats.lines import top_line
from cantilena.formats.score import Notes, Score, tempo_of
from cantilena.melody import QUARTER

# The divisions of a quarter note, and how common each is.
_SHARES = {1: 30, 2: 30, 4: 20, 3: 10, 6: 2, 8: 2, 12: 0.3, 16: 0.2, 5: 0.1, 24: 0.03, 7: 0.03}
_SHARES |= {9: 0.01, 10: 0.01, 11: 0.01, 13: 0.01, 32: 0.01}
_DIVISIONS = np.array(list(_SHARES))
_LOG_SHARES = np.log(np.array(list(_SHARES.values())) / sum(_SHARES.values()))
_LOOSENESS = (0.004, 0.01, 0.02, 0.035, 0.055)  # deviations of an onset, in quarter notes
_STRAY = 0.02  # the share of onsets, such as those of grace notes, that belong to no division
_GRIDS = QUARTER // np.array([1, 2, 4, 3, 6, 8, 12, 16])
_DEFAULT_BPM = 120


def quantise(notes: Notes, score: Score) -> tuple[Notes, Score, list[str]]:
    """The top line of a played part, the score that it now fits, and remarks on what changed."""
    if score.has_beats and _is_written(notes):
        return top_line(notes), score, []
    notes = notes.take(np.argsort(notes.onsets, kind="stable"))
    tick = (score.resolution or 1) / QUARTER
    onsets, looseness = _snap(notes.onsets / QUARTER, tick)
    stretch: float | FloatArray = 1.0
    remark = "Quantised the notes as played."
    if onsets is None or not (score.has_beats or looseness <= tick):
        from cantilena.formats.beats import track_beats  # compiled, and seldom needed

        seconds_per_tick = 60 / (score.tempo_bpm or _DEFAULT_BPM) / QUARTER
        onsets, beat_seconds = track_beats(notes.onsets * seconds_per_tick)
        stretch = seconds_per_tick * QUARTER / beat_seconds
        tempo_bpm = tempo_of(round(60 / float(np.median(beat_seconds))))
        # The file's bars and markers counted its own beats, which were not the player's.
        score = replace(score, tempo_bpm=tempo_bpm, metres={}, downbeat=0, sections=set())
        remark = "Played in free time: tracked the beat, then quantised."
    loose = looseness > max(tick, _LOOSENESS[1])
    starts = onsets if loose else notes.onsets
    ends = starts + np.rint((notes.ends - notes.onsets) * stretch).astype(np.int64)
    snapped = notes._replace(onsets=onsets, ends=np.maximum(ends, onsets + 1))
    line = top_line(snapped.take(~_ornaments(notes, onsets)), legato=True)
    return line._replace(ends=_written_ends(line, loose, tick * QUARTER)), score, [remark]


def _is_written(notes: Notes) -> bool:
    """Whether every time is one that notation has."""
    times = np.concatenate((notes.onsets, notes.ends))
    lengths = notes.ends - notes.onsets
    if lengths.min() <= 0:
        return False
    if _plain(times).all():
        return True
    # Odd tuplets look like early releases, so they count only where notes meet exactly.
    gaps = notes.onsets[1:] - notes.ends[:-1]
    parts = QUARTER // np.gcd(np.concatenate((lengths, gaps)), QUARTER)
    meeting = np.isin(notes.ends, notes.onsets).sum()
    return bool(
        ((parts <= 16) | (parts == 24) | (parts == 32)).all()
        and (2 * meeting >= len(gaps) > 0 or (_plain(lengths) | (QUARTER % lengths == 0)).all())
    )


def _plain(times: IntArray) -> np.ndarray:
    return np.asarray((times % (QUARTER // 8) == 0) | (times % (QUARTER // 6) == 0))


def _snap(times: FloatArray, tick: float) -> tuple[IntArray | None, float]:
    """Onsets on the grid, or None if they follow none; and their deviation in quarter notes."""
    # A steady lag, as of a slow keyboard, is no part of the rhythm.
    lag = float(np.median((times + 1 / 8) % (1 / 4) - 1 / 8))
    if abs(lag) < 0.06:
        times = np.maximum(times - lag, 0)
    _, beats = np.unique(np.floor(times + 1e-9), return_inverse=True)
    firsts = np.flatnonzero(np.diff(beats, prepend=-1))
    points = np.rint(times[:, None] * _DIVISIONS)
    errors = times[:, None] - points / _DIVISIONS
    fits = []
    for deviation in (tick / 3, *(one for one in _LOOSENESS if one > tick / 3)):
        density = np.exp(-0.5 * (errors / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi))
        by_note = np.log((1 - _STRAY) * density / _DIVISIONS + _STRAY)
        by_beat = np.add.reduceat(by_note, firsts) + _LOG_SHARES
        # Against onsets spread evenly through the beat, whose log likelihood is 0.
        evidence = float(np.logaddexp.reduce(by_beat, axis=1).sum())
        fits.append((evidence, deviation, by_beat.argmax(axis=1)))
    evidence, deviation, choice = max(fits, key=lambda fit: fit[0])
    if evidence < 0.15 * len(times) - 3:
        return None, np.inf
    chosen = choice[beats]
    onsets = points[np.arange(len(times)), chosen] * (QUARTER // _DIVISIONS[chosen])
    return onsets.astype(np.int64), deviation


def _ornaments(played: Notes, onsets: IntArray) -> np.ndarray:
    """Notes that land on the same point as the next, yet were over soon after it began."""
    before = (onsets[:-1] == onsets[1:]) & (played.onsets[:-1] < played.onsets[1:])
    overlap = played.ends[:-1] - played.onsets[1:]
    return np.append(before & (2 * overlap < played.onsets[1:] - played.onsets[:-1]), False)


def _written_ends(line: Notes, loose: bool, tick: float) -> IntArray:
    """Each end moved to the next onset if it is near, or else to the plainest point nearby."""
    lengths, spaces = line.ends - line.onsets, np.diff(line.onsets)
    shares = lengths[:-1] / spaces
    joined = shares[shares > 0.76]
    gate = float(np.median(joined)) if len(joined) else 0.95
    meant = lengths / gate
    slack = np.minimum(meant * (0.35 if loose else 0.07), QUARTER * (0.5 if loose else 0.22)) + tick
    guesses = (line.onsets + meant)[:, None]
    points = np.maximum(np.rint(guesses / _GRIDS), line.onsets[:, None] // _GRIDS + 1) * _GRIDS
    misses = np.abs(points - guesses)
    near = misses <= np.maximum(slack, misses.min(axis=1))[:, None]
    ends = points[np.arange(len(points)), near.argmax(axis=1)].astype(np.int64)
    meets = spaces - meant[:-1] <= np.maximum(
        slack[:-1], loose * np.minimum(0.6 * spaces, QUARTER * 0.6)
    )
    ends[:-1] = np.where(meets, line.onsets[1:], np.minimum(ends[:-1], line.onsets[1:]))
    return ends
