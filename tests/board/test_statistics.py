import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dabench.board.statistics import holm, paired_bootstrap, resample_rows, t_interval
from dabench.metrics import METRICS

scores = st.lists(st.integers(-100, 100), min_size=2, max_size=10, unique=True).map(lambda v: np.array(v) / 100)


@given(scores)
def test_the_interval_is_students(values):
    assert t_interval(values) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))


@pytest.mark.parametrize("values", [[0.9], [0.1, 0.1, 0.1]])
def test_one_seed_or_no_variance_has_no_interval(values):
    assert t_interval(np.array(values)) is None


@given(scores)
def test_without_test_rows_the_bootstrap_is_the_paired_t_test(gains):
    low, high, p_value = paired_bootstrap(gains, None)
    exact = stats.ttest_1samp(gains, 0)
    interval = exact.confidence_interval()
    assert p_value == pytest.approx(exact.pvalue, abs=0.002)
    assert (low, high) == pytest.approx(tuple(interval), abs=0.01 * (interval.high - interval.low))


def bootstrap_of(ours, theirs):
    """From which rows each seed got right."""
    contrast = np.repeat([[1], [-1]], len(ours), axis=0) / len(ours)
    resampled = resample_rows(METRICS["accuracy"], np.ones(ours.shape[1]), np.concatenate([ours, theirs]), contrast)
    return paired_bootstrap(ours.mean(axis=1) - theirs.mean(axis=1), resampled[:, 0])


def test_a_small_target_stays_noisy_however_many_seeds_agree():
    rows = np.arange(157)
    ours, theirs = np.tile(rows >= 10, (20, 1)), np.tile((rows < 10) | (rows >= 25), (20, 1))
    low, high, p_value = bootstrap_of(ours, theirs)
    difference = ours[0].astype(float) - theirs[0]
    assert high - low == pytest.approx(2 * 1.96 * difference.std() / np.sqrt(157), rel=0.1)
    assert p_value > 0.2


def test_identical_methods_do_not_differ():
    right = np.random.default_rng(0).random((3, 50)) < 0.8
    assert bootstrap_of(right, right) == pytest.approx((0, 0, 1))


def test_equal_methods_with_three_seeds_are_seldom_told_apart():
    rng = np.random.default_rng(0)
    trials = (rng.random((2, 3, 100)) < rng.uniform(0.3, 0.9, (2, 3, 1)) for _ in range(200))
    assert np.mean([bootstrap_of(*trial)[2] < 0.05 for trial in trials]) <= 0.08


def test_holm_on_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_lies_between_no_correction_and_bonferroni(p_values):
    for raw, adjusted in zip(p_values, holm(p_values), strict=True):
        assert raw <= adjusted <= min(1, raw * len(p_values))
