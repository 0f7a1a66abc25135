"""From a score to its melody: the part, its top line, its heading and its passages."""

import re
from dataclasses import replace
from typing import TypeVar

import numpy as np

from cantilena.errors import InputError
from cantilena.formats.lines import top_line
from cantilena.formats.passages import passages
from cantilena.formats.quantisation import quantise
from cantilena.formats.reports import PartSummary, ReadOptions, Report
from cantilena.formats.score import Notes, Part, Score, Signature
from cantilena.formats.text import counted
from cantilena.formats.tunes import choose_part
from cantilena.melody import Estimate, Melody
from cantilena.representation.estimates import complete

Value = TypeVar("Value")

# Files named PIECE__PASSAGE are passages of one piece, which evaluation keeps together.
_PASSAGE_NAME = re.compile(r"(.*[^/])__[^/]+")


def extract(
    score: Score, source: str, format: str, options: ReadOptions
) -> tuple[list[Melody], Report]:
    """The melody of a score, or its passages, and the report of what that took."""
    if not score.parts:
        raise InputError("it has no notes")
    index, reason = choose_part(score.parts, options.part)
    part = score.parts[index]
    remarks = list(score.remarks)
    if len(score.parts) > 1:
        name = f" ({part.name})" if part.name else ""
        remarks.append(f"Read part {index + 1}{name} of {len(score.parts)}: {reason}.")
    line, score = _line(part, score, remarks)
    melody = _melody(line, score, source)
    remarks += _on_heading(melody, score)
    melodies = [melody]
    if options.passages:
        cuts = passages(line, score, melody, options.passages)
        joint = "." if re.search(r"#\d+$", source) else "#"
        melodies = [
            replace(
                _passage(notes, score, melody),
                source=f"{source}{joint}{number}",
                title=f"{melody.title} ({number})",
                piece=melody.piece or source,
            )
            for number, notes in enumerate(cuts, 1)
        ] or melodies
        remarks.append(f"Cut into {counted(len(cuts), 'passage')}." if cuts else "Kept whole.")
    summaries = [_summary(number, one) for number, one in enumerate(score.parts, 1)]
    report = Report(
        source=source, format=format, part=str(index + 1), parts=summaries, remarks=remarks
    )
    return melodies, report


def _line(part: Part, score: Score, remarks: list[str]) -> tuple[Notes, Score]:
    """The part as one line of written notes, and the score as it stands after quantising."""
    if score.resolution:
        line, score, change = quantise(part.notes, score)
        remarks += change
    else:
        line = top_line(part.notes)
    if hidden := len(part.notes.pitches) - len(line.pitches):
        remarks.append(f"Kept the top line, leaving out {counted(hidden, 'other note')}.")
    remarks += [f"Left out {counted(count, kind)}." for kind, count in part.dropped.items()]
    return line, score


def _melody(line: Notes, score: Score, source: str) -> Melody:
    start = int(line.onsets[0])
    metre = _in_force(score.metres, max(start, score.downbeat)) if score.metred else None
    signature = _signature(line, score)
    lead_in = -score.downbeat % metre.bar if metre else 0
    estimated: frozenset[Estimate] = frozenset()
    if signature and not signature.has_mode:
        estimated = frozenset({"mode"})
    passage = _PASSAGE_NAME.fullmatch(source)
    melody = Melody(
        pitches=line.pitches,
        onsets=line.onsets + lead_in,
        durations=line.ends - line.onsets,
        fermatas=line.fermatas,
        key=signature and signature.key,
        metre=metre,
        tempo_bpm=score.tempo_bpm,
        estimated=estimated,
        title=score.title or re.sub(r"\.\w+(?=(#\d+)?$)", "", source.rpartition("/")[2]),
        source=source,
        piece=passage[1] if passage and "#" not in source else "",
    )
    return complete(melody, metred=score.metred)


def _passage(notes: Notes, score: Score, whole: Melody) -> Melody:
    """A passage in the key and metre of its own place, moved to start in its own first bar."""
    middle = int(notes.onsets[len(notes.onsets) // 2])
    here = replace(score, downbeat=0, bar_lines=[])
    if metre := _in_force(score.metres, middle):
        here.metres = {0: metre}
    if signature := _in_force(score.keys, middle):
        here.keys = {0: signature}
    start = int(notes.onsets[0])
    metre = metre or whole.metre
    shift = start
    if metre and score.metred:
        grid = score.downbeat + whole.downbeat
        line = next((time for time in score.bar_lines if time >= start), grid)
        shift = start - (start - line) % metre.bar
    moved = notes._replace(onsets=notes.onsets - shift, ends=notes.ends - shift)
    return _melody(moved, here, whole.source)


def _in_force(changes: dict[int, Value], time: int) -> Value | None:
    """The last value set at or before a time, or else the first."""
    if not changes:
        return None
    return changes[max((when for when in changes if when <= time), default=min(changes))]


def _signature(line: Notes, score: Score) -> Signature | None:
    """The stated key, unless it is only a program's default that the notes belie."""
    signature = _in_force(score.keys, int(line.onsets[0]))
    if signature and signature.key.fifths == 0 and not signature.has_mode:
        black = np.isin(line.pitches % 12, (1, 3, 6, 8, 10))
        if len(score.keys) == 1 and black.mean() > 0.25:
            return None
    return signature


def _on_heading(melody: Melody, score: Score) -> list[str]:
    remarks = []
    if melody.estimated & {"key", "mode"}:
        what = "key" if "key" in melody.estimated else "mode of the signature"
        remarks.append(f"Estimated the {what}: {melody.key}.")
    if "metre" in melody.estimated:
        remarks.append(f"Estimated the metre and pickup: {melody.metre}.")
    if len({signature.key.fifths for signature in score.keys.values()}) > 1:
        remarks.append("The key signature changes; kept the first.")
    if len({metre for time, metre in score.metres.items()}) > 1:
        remarks.append("The metre changes; kept the first.")
    return remarks


def _summary(number: int, part: Part) -> PartSummary:
    pitches = part.notes.pitches.tolist()
    return PartSummary(
        id=str(number),
        name=part.name or f"Part {number}",
        notes=len(pitches),
        lowest=min(pitches),
        highest=max(pitches),
        lyrics=part.sung > 0.3,
    )
