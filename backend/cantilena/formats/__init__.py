"""Melodies from files: MIDI, MusicXML, kern, ABC, GABC, Volpiano and tables of notes.

A reader in `readers` turns bytes into a `Score` of parts. `extraction` chooses the tune, takes its
top line and fills in its heading. `reading` walks files, folders and archives within `LIMITS`.
"""

from cantilena.formats.limits import LIMITS
from cantilena.formats.readers import READERS, SUFFIXES
from cantilena.formats.reading import read_abc, read_files, read_paths, read_source
from cantilena.formats.reports import PartSummary, Problem, Reading, ReadOptions, Report

__all__ = [
    "LIMITS",
    "READERS",
    "SUFFIXES",
    "PartSummary",
    "Problem",
    "ReadOptions",
    "Reading",
    "Report",
    "read_abc",
    "read_files",
    "read_paths",
    "read_source",
]
