"""Setting real tunes aside, so that no model in a study has seen them in any variant."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from cantilena.arrays import starts_of
from cantilena.errors import InputError
from cantilena.evaluation.folds import select
from cantilena.listening.passages import FEWEST_NOTES
from cantilena.melody import Melody
from cantilena.representation.variants import tune_groups


def hold_out(
    real: Sequence[Melody],
    corpora: Sequence[Sequence[Melody]],
    count: int,
    rng: np.random.Generator,
) -> tuple[list[Melody], list[list[Melody]]]:
    """Up to `count` different real tunes at random, and each corpus without their variants.

    Every corpus keeps at least half of its tunes.
    """
    groups = tune_groups([*real, *chain.from_iterable(corpora)])
    real_groups, *corpus_groups = np.split(groups, starts_of([len(real), *map(len, corpora)])[1:-1])
    learned = [set(labels.tolist()) for labels in corpus_groups]
    spare = np.array([len(labels) // 2 for labels in learned])
    held: dict[int, Melody] = {}
    for index in rng.permutation(len(real)).tolist():
        group = int(real_groups[index])
        cost = np.array([group in labels for labels in learned])
        if group not in held and (cost <= spare).all() and len(real[index]) >= FEWEST_NOTES:
            held[group] = real[index]
            spare -= cost
        if len(held) == count:
            break
    if not held:
        raise InputError(
            f"a study needs at least two different tunes of {FEWEST_NOTES} notes or more: one "
            "for the model to learn from, and one that it has never seen"
        )
    return list(held.values()), [
        select(corpus, ~np.isin(labels, list(held)))
        for corpus, labels in zip(corpora, corpus_groups, strict=True)
    ]
