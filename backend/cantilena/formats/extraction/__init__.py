"""From a score to its melody: choose the tune, quantise it, keep its top line, cut passages."""

from cantilena.formats.extraction.melodies import Draft, extract, finish

__all__ = ["Draft", "extract", "finish"]
