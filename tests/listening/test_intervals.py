import numpy as np
import pytest

from cantilena.listening.intervals import (
    anytime_interval,
    bootstrap_interval,
    hoeffding_epsilon,
    log_returns,
    refutes,
)
from tests.listening.simulated import crossed_scores, unequal_scores


def test_the_papers_twelve_points_are_seventeen_by_listener():
    assert hoeffding_epsilon(104, 0.1) == pytest.approx(0.120, abs=5e-4)
    assert hoeffding_epsilon(52, 0.1) == pytest.approx(0.170, abs=5e-4)


@pytest.mark.parametrize("accuracy", [0.5, 0.65, 0.9])
def test_hoeffding_covers_even_listeners_who_are_all_right_or_all_wrong(accuracy):
    means = np.random.default_rng(0).binomial(52, accuracy, 5000) / 52
    assert np.mean(np.abs(means - accuracy) > hoeffding_epsilon(52, 0.1)) <= 0.1


@pytest.mark.parametrize("accuracy", [0.5, 0.65, 0.9])
def test_the_anytime_interval_covers_when_looked_at_after_every_listener(accuracy):
    scores = unequal_scores(np.random.default_rng(1), accuracy, (1000, 300))
    too_low = refutes(log_returns(scores, accuracy).cumsum(axis=1), 0.1)
    too_high = refutes(log_returns(1 - scores, 1 - accuracy).cumsum(axis=1), 0.1)
    assert 0.02 < (too_low | too_high).any(axis=1).mean() <= 0.1

    looks = np.arange(1, 301)
    errors = np.abs(scores.cumsum(axis=1) / looks - accuracy) * np.sqrt(looks) / scores.std()
    assert (errors > 1.645).any(axis=1).mean() > 0.5, "the same peeking ruins a z-test"


def test_the_anytime_interval_is_the_means_that_no_bet_refutes():
    scores = unequal_scores(np.random.default_rng(2), 0.7, 40)
    interval = anytime_interval(scores, 0.05)
    for bounded, bound in ((scores, interval.low), (1 - scores, 1 - interval.high)):
        assert refutes(log_returns(bounded, bound).sum(axis=0), 0.05)
        assert not refutes(log_returns(bounded, bound + 0.001).sum(axis=0), 0.05)
    assert interval.high - interval.low < 2 * hoeffding_epsilon(40, 0.05) * 0.7


@pytest.mark.parametrize("scores", [[], [0.0], [1.0], [1.0] * 5000, [0.0] * 5000])
def test_the_anytime_interval_holds_extreme_scores(scores):
    interval = anytime_interval(np.array(scores), 0.05)
    assert 0 <= interval.low <= min(scores, default=0) <= max(scores, default=1) <= interval.high


@pytest.mark.parametrize(("listeners", "pairs", "trials"), [(8, 24, 10), (40, 24, 10), (100, 6, 6)])
def test_the_bootstrap_covers_with_unequal_listeners_and_items(listeners, pairs, trials):
    rng = np.random.default_rng(3)
    studies = (crossed_scores(rng, 0.6, listeners, pairs, trials) for _ in range(200))
    intervals = [bootstrap_interval(*study, 0.1) for study in studies]
    assert np.mean([one.low <= 0.6 <= one.high for one in intervals]) >= 0.9
    assert np.mean([one.high - one.low for one in intervals]) < 0.45


def test_the_bootstrap_claims_nothing_from_few_listeners_and_doubts_unanimity():
    who, what = np.divmod(np.arange(50), 10)
    assert bootstrap_interval(np.ones(40), who[:40], what[:40], 0.05) is None
    assert bootstrap_interval(np.ones(50), who, what, 0.05).low < 0.95
