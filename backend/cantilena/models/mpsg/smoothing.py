"""The next-symbol probability function γ of each node."""

import numpy as np

from cantilena.arrays import Float32Array, Int32Array, IntArray
from cantilena.compiled import kernel
from cantilena.errors import LimitError
from cantilena.models.mpsg.sample import Followers, Sample

MAX_PROBABILITIES = 200_000_000


def next_symbol_probabilities(
    sample: Sample,
    nodes: IntArray,
    alphabet: int,
    floor: float,
    shrinkage: float,
    discount: float = 0.0,
) -> Float32Array:
    """Nodes by symbols: γ(a) = P(a|s)·(1 - |A|·γmin) + γmin, where `floor` is γmin.

    In the paper P(a|s) is the relative frequency. With `shrinkage` it is drawn towards the mean
    estimate of the state's direct and indirect parents, by that many observations for each
    different symbol that followed the state.
    """
    parents = sample.parents if shrinkage else sample.parents[:, :0]
    chosen = np.zeros(len(parents), np.bool_)
    chosen[nodes] = True
    needed = sample.with_ancestors(chosen, parents)
    if len(needed) * alphabet > MAX_PROBABILITIES:
        raise LimitError(
            f"attributes: {len(needed):,} states over {alphabet:,} values are too many to hold; "
            "use a shorter memory, simpler attributes or a larger `negligible`"
        )
    row_of = np.zeros(len(parents), np.int32)
    row_of[needed] = np.arange(len(needed))
    estimates = np.zeros((len(needed), alphabet), np.float32)
    _estimate(
        estimates,
        needed,
        row_of,
        parents.copy(),
        sample.followers,
        float(shrinkage),
        float(discount),
    )
    return np.asarray(estimates[row_of[nodes]] * (1 - alphabet * floor) + floor, np.float32)


@kernel
def _estimate(
    estimates: Float32Array,
    states: IntArray,
    row_of: Int32Array,
    parents: Int32Array,
    followers: Followers,
    shrinkage: float,
    discount: float,
) -> None:
    starts, symbols, counts, totals = followers
    alphabet = estimates.shape[1]
    for row in range(len(states)):
        state, sources, informed = states[row], 0, True
        for attribute in range(parents.shape[1]):
            parent = parents[state, attribute]
            if parent >= 0:
                sources += 1
                # A state that occurs wherever its parent does has nothing new to say.
                informed &= totals[parent] > totals[state]
                for symbol in range(alphabet):
                    estimates[row, symbol] += estimates[row_of[parent], symbol]
        kinds = starts[state + 1] - starts[state]
        borrowed = shrinkage + discount * kinds
        weight = 1 / (totals[state] + shrinkage) if informed else 0.0
        kept = weight * borrowed if informed else 1.0
        for symbol in range(alphabet):
            prior = estimates[row, symbol] / sources if sources else 1 / alphabet
            estimates[row, symbol] = kept * prior
        for entry in range(starts[state], starts[state + 1]):
            estimates[row, symbols[entry]] += weight * (counts[entry] - discount)
