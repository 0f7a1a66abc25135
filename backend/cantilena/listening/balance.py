"""Which pairs each listener hears, in what order, and with the real melody on which side."""

from typing import NamedTuple

import numpy as np


class Assignment(NamedTuple):
    """One trial of one listener."""

    pair: int
    real_first: bool
    """A trial of one melody plays only the first."""


def schedule(pairs: int, models: int, trials: int, seed: int, listener: int) -> list[Assignment]:
    """The trials of the listener who joined in this place, counting from 0.

    The pairs take the models in turn, and each model has as many. Listeners come in
    couples, who hear the same pairs from opposite sides, each in an order of their own. Couples
    take successive stretches of the pairs, round and round. So nobody hears a pair twice, and
    the counts of pairs, models and sides are as even as they can be.
    """
    couple, partner = divmod(listener, 2)
    shared = np.random.default_rng([seed, 0, couple])
    stretch = (couple * trials + shared.permutation(trials)) % pairs
    by_model = sorted(stretch.tolist(), key=lambda pair: pair % models)
    sides = (np.arange(trials) + shared.integers(2) + partner) % 2
    order = np.random.default_rng([seed, 1, listener]).permutation(trials)
    return [Assignment(by_model[place], bool(sides[place])) for place in order]
