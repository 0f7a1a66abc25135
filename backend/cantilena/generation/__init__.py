"""Composing whole pieces in a style, under the user's control.

`composing` runs these steps:

1. Read the `controls` as a `request`, and choose one of the `templates`, a training melody.
2. Cut it, as a `sketch`, to meet the request: `drafting` does so by `fitting`, `form`, `pinning`
   and `density`, and `reworking` for a melody of the user's.
3. Keep its `structure` and drop its notes. That leaves a `plan`: `echoes`, `timing`, `pitching`.
4. Sample the model under the plan, by `exact` or by `smc`. That writes several `voices`, looks
   ahead by the `idiom`, keeps them in `character`, and caps their `borrowing`.

The `repertoire` holds what all this learns from a corpus.
"""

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
