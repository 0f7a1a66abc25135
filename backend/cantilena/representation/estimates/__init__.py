"""Guesses at what a file leaves unsaid: its key, its metre and where its bars start."""

from dataclasses import replace

from cantilena.melody import Melody
from cantilena.representation.estimates.key import estimate_key
from cantilena.representation.estimates.metre import estimate_metre

__all__ = ["complete", "estimate_key", "estimate_metre"]


def complete(melody: Melody, metred: bool = True) -> Melody:
    """Fill in a missing key, mode and metre, and mark them as estimated. No note moves.

    `metred` is false for a format that has no metre to state, as chant's have not.
    """
    key, metre, downbeat = melody.key, melody.metre, melody.downbeat
    estimated = set(melody.estimated)
    if metre is None and metred:
        metre, downbeat = estimate_metre(melody)
        estimated |= {"metre", "pickup"} if metre else {"metre"}
    if key is None:
        key = estimate_key(melody, modal=metre is None)
        estimated = estimated - {"mode"} | {"key"}
    elif "mode" in estimated:
        key = estimate_key(melody, fifths=key.fifths, modal=metre is None)
    elif estimated == melody.estimated:
        return melody
    return replace(melody, key=key, metre=metre, downbeat=downbeat, estimated=frozenset(estimated))
