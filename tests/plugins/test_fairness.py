"""What must hold for every built-in method."""

import numpy as np
import pytest

from dabench import Domain
from helpers import evaluate, predictions, random_domain, small_task

RANKED = ["source-only", "iwc", "dann", "mdd"]
SHAPES = pytest.mark.parametrize("shape", [(3,), (1, 8, 8)], ids=["table", "images"])


@SHAPES
@pytest.mark.parametrize("method", RANKED)
def test_shuffling_hidden_labels_changes_no_prediction_and_no_criterion(method, shape):
    task = small_task(shape, test=None)
    shuffled = Domain("target", task.target.x, np.random.default_rng(0).permutation(task.target.y))
    first, second = evaluate(task, method), evaluate(small_task(shape, target=shuffled, test=None), method)
    np.testing.assert_array_equal(first.arrays["test_predictions"], second.arrays["test_predictions"])
    assert first.criteria["source-validation"] == second.criteria["source-validation"]
    assert not np.array_equal(first.arrays["test_labels"], second.arrays["test_labels"])


@SHAPES
@pytest.mark.parametrize("method", RANKED)
def test_other_target_inputs_change_every_method_but_source_only(method, shape):
    swapped = small_task(shape, target=random_domain("other", 9, shape=shape, offset=1))
    same = np.array_equal(predictions(small_task(shape), method), predictions(swapped, method))
    assert same == (method == "source-only")


@SHAPES
@pytest.mark.parametrize("method", ["dann", "mdd"])
def test_the_adaptation_term_is_active(method, shape):
    task = small_task(shape)
    assert np.abs(predictions(task, method, {"weight": 0}) - predictions(task, method)).max() > 1e-3


@SHAPES
@pytest.mark.parametrize("method", [*RANKED, "target-only"])
def test_a_few_rows_and_a_class_missing_from_the_target_still_give_every_column(method, shape):
    task = small_task(shape, rows=6, target=random_domain("target", 1, 5, shape, classes=2))
    output = predictions(task, method, steps=1)
    assert output.shape == (6, 3)
    np.testing.assert_allclose(output.sum(axis=1), 1, rtol=1e-5)


def test_target_only_learns_the_targets_own_rule():
    def relabelled(seed):
        domain = random_domain("target", seed)
        return Domain("target", domain.x, (domain.y + 1) % 3)

    task = small_task(target=relabelled(1), test=relabelled(2))
    assert evaluate(task, "target-only", steps=100).scores["accuracy"] > 0.9
    assert evaluate(task, "source-only", steps=100).scores["accuracy"] < 0.1
