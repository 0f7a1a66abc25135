"""Composing whole pieces in a style, under the user's control."""

from cantilena.generation.composing import compose
from cantilena.generation.composition import Borrowed, Composition, CompositionDocument
from cantilena.generation.controls import MAX_COUNT, MAX_SEED, Controls, Pin, Rework, Seed

__all__ = [
    "MAX_COUNT",
    "MAX_SEED",
    "Borrowed",
    "Composition",
    "CompositionDocument",
    "Controls",
    "Pin",
    "Rework",
    "Seed",
    "compose",
]
