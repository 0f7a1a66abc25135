"""From a score to its melody: choose the tune, quantise it, keep its top line, cut passages."""

from cantilena.formats.extraction.melodies import extract

__all__ = ["extract"]
