"""The CSV note table: one row a note, with times in quarter notes."""

from collections.abc import Iterator, Sequence

from cantilena.formats.spreadsheet import csv_bytes
from cantilena.melody import QUARTER, Melody

_HEADER = ["melody", "onset", "duration", "pitch", "fermata", "key", "metre", "title"]


def write_table(melody: Melody) -> bytes:
    """The notes at their own times. Estimates are left out, so that none is read back as fact."""
    return csv_bytes(_HEADER, _rows(melody))


def _rows(melody: Melody) -> Iterator[Sequence[object]]:
    stated = melody.stated()
    heading = [str(melody.key) if stated.key else "", str(stated.metre or ""), melody.title]
    name = melody.title or "melody"
    for onset, duration, pitch, fermata in zip(
        (melody.onsets / QUARTER).tolist(),
        (melody.durations / QUARTER).tolist(),
        melody.pitches.tolist(),
        melody.fermatas.tolist(),
        strict=True,
    ):
        yield [name, f"{onset:.15g}", f"{duration:.15g}", pitch, int(fermata), *heading]
