"""Which style a melody is in, and what a style expected at each of its notes."""

from cantilena.recognition.expectation import NoteSurprise, Surprise, surprise, surprise_csv
from cantilena.recognition.verdict import Passage, Recognition, recognize

__all__ = [
    "NoteSurprise",
    "Passage",
    "Recognition",
    "Surprise",
    "recognize",
    "surprise",
    "surprise_csv",
]
