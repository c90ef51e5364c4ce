import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from dabench.metrics import METRICS

REFERENCES = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "rmse": metrics.root_mean_squared_error,
    "r2": metrics.r2_score,
}
rows = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(0, 3)), min_size=1, max_size=30)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", METRICS)
@given(rows)
def test_a_resample_scores_as_scikit_learn_scores_the_repeated_rows(name, rows):
    truth, predicted, counts = np.array([*rows, (1, 2, 2)]).T
    ours = METRICS[name].formula(truth, predicted[None], counts[None].astype(float))
    assert ours[0, 0] == pytest.approx(REFERENCES[name](truth.repeat(counts), predicted.repeat(counts)), abs=1e-9)


def test_r2_keeps_its_digits_far_from_zero():
    truth = 1e9 + np.arange(4.0)
    assert METRICS["r2"].score(truth, truth + 0.5) == pytest.approx(0.8)
