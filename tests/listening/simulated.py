"""Simulated listeners, who differ in skill and meet pairs that differ in difficulty."""

import numpy as np

from cantilena.listening.answers import Answer, Answers
from cantilena.listening.balance import schedule


def unequal_scores(rng, accuracy, listeners, trials=10):
    """Scores of listeners whose skills vary widely about `accuracy`, and who stop at will."""
    skills = rng.beta(accuracy * 8, (1 - accuracy) * 8, listeners)
    answered = rng.integers(trials // 2, trials + 1, listeners)
    return rng.binomial(answered, skills) / answered


def simulated_answers(rng, accuracies, listeners, trials=10, pairs=24, spread=0.08):
    """Answers to a balanced study of pairs, with one true accuracy for each model."""
    models = [pair % len(accuracies) for pair in range(pairs)]
    rows = []
    for listener, skill in enumerate(rng.uniform(-spread, spread, listeners)):
        for pair, real_first in schedule(pairs, len(accuracies), trials, 0, listener):
            right = rng.random() < accuracies[models[pair]] + skill
            rows.append(Answer(listener, pair, models[pair], real_first, int(right != real_first)))
    return Answers.of(rows)


def crossed_scores(rng, accuracy, listeners, pairs, trials):
    """Scores, listeners and items where both listeners and items are drawn afresh."""
    who = np.repeat(np.arange(listeners), trials)
    what = np.arange(listeners * trials) % pairs
    skill, ease = rng.uniform(-0.15, 0.15, listeners), rng.uniform(-0.2, 0.2, pairs)
    return (rng.random(len(who)) < accuracy + skill[who] + ease[what]).astype(float), who, what
