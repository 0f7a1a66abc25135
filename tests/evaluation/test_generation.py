"""Generated melodies against real ones."""

import pytest

from cantilena.errors import InputError
from cantilena.evaluation import evaluate_generation
from cantilena.style import train
from tests.melodies import wandering_tunes

TUNES = wandering_tunes(20)


@pytest.fixture(scope="module")
def reciter():
    return train(TUNES, "mpsg", preset="paper")


def test_another_style_fails_the_test_and_seen_tunes_are_left_out(reciter):
    leaps = wandering_tunes(12, 1, steps=(-4, -3, 3, 4))
    result = evaluate_generation(reciter, [*leaps, TUNES[0].transposed(2)])
    assert (result.real_melodies, result.already_seen, result.unseen_only) == (12, 1, True)
    assert {test.feature: test.p_value for test in result.tests}["triples"] < 0.01
    assert result.copying.generated.mean > 2 * result.copying.real.mean


def test_comparing_with_the_training_set_says_so(reciter):
    result = evaluate_generation(reciter, TUNES[:5], 3)
    assert (result.real_melodies, result.already_seen, result.unseen_only) == (5, 5, False)
    assert sum(share.count for share in result.generated.pitches) == 3 * 70
    assert result.listener is None
    assert result == evaluate_generation(reciter, TUNES[:5], 3)


def test_there_must_be_real_melodies(reciter):
    with pytest.raises(InputError, match="no real melodies"):
        evaluate_generation(reciter, [])
