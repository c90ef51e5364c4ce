"""What must hold for every built-in adaptation method."""

import numpy as np
import pytest
from scipy import sparse

from dabench import AdaptationTask, Domain
from helpers import evaluate, methods_of, predictions, random_domain, small_task

SPECS = methods_of("adaptation")
RANKED = [name for name, spec in SPECS.items() if not spec.privileged]
TABLE, IMAGES = (3,), (1, 8, 8)
UNLABELLED = [name for name in RANKED if "target_labels" not in SPECS[name].needs]


def cases(methods):
    shapes = [(name, shape) for name in methods for shape in (TABLE, IMAGES)]
    kept = [
        (name, shape) for name, shape in shapes if ("images" if shape == TABLE else "tables") not in SPECS[name].needs
    ]
    return pytest.mark.parametrize(("method", "shape"), kept, ids=str)


def settings(method, shape=TABLE):
    needs = SPECS[method].needs
    recipe = {"recipe": "plain", "steps": 12} if "network" in needs or shape == IMAGES else {"recipe": "linear"}
    return recipe | {"target_labels": 3 * ("target_labels" in needs)}


@cases(UNLABELLED)
def test_shuffling_hidden_labels_changes_no_prediction(method, shape):
    task = small_task(shape, test=None)
    shuffled = Domain("target", task.target.x, np.random.default_rng(0).permutation(task.target.y))
    tasks = task, small_task(shape, target=shuffled, test=None)
    first, second = (evaluate(each, method, **settings(method, shape)).arrays for each in tasks)
    for name in ("test_predictions", "target_predictions", "source_validation_predictions"):
        np.testing.assert_array_equal(first[name], second[name])
    assert not np.array_equal(first["test_labels"], second["test_labels"])


@cases(RANKED)
def test_other_target_inputs_change_every_method_but_source_only(method, shape):
    other = random_domain("other", 9, shape=shape, classes=2, offset=0.5)
    tasks = small_task(shape), small_task(shape, target=Domain("other", other.x, 1 - other.y))
    same = np.array_equal(*(predictions(task, method, **settings(method, shape)) for task in tasks))
    assert same == (method == "source-only")


@pytest.mark.parametrize("method", UNLABELLED)
def test_every_method_learns_from_the_few_target_labels(method):
    shape = IMAGES if "images" in SPECS[method].needs else TABLE
    task = small_task(shape)
    without, with_some = (predictions(task, method, **settings(method) | {"target_labels": k}) for k in (0, 20))
    assert np.abs(without - with_some).max() > 1e-4


@cases([*RANKED, "target-only"])
def test_a_few_rows_and_a_class_missing_from_the_target_still_give_every_column(method, shape):
    task = small_task(shape, rows=6, target=random_domain("target", 1, 5, shape, classes=2))
    output = predictions(task, method, **settings(method, shape))
    assert output.shape == (6, 3)
    np.testing.assert_allclose(output.sum(axis=1), 1, rtol=1e-5)


@pytest.mark.parametrize("columns", [6, 1100])
@pytest.mark.parametrize("method", [name for name in (*RANKED, "target-only") if "images" not in SPECS[name].needs])
def test_sparse_inputs_work_with_every_method(method, columns):
    def counts(name, seed):
        y = np.arange(150) % 2
        rates = np.full((150, columns), 0.002)
        rates[np.arange(150), y] = 5
        return Domain(name, sparse.csr_matrix(np.random.default_rng(seed).poisson(rates)), y)

    options = settings(method) | {"steps": 100} | ({"target_labels": 20} if settings(method)["target_labels"] else {})
    accuracy = evaluate(AdaptationTask(counts("source", 0), counts("target", 1)), method, **options).scores["accuracy"]
    assert accuracy > (0.6 if options["recipe"] == "plain" else 0.8)


def test_target_only_learns_the_targets_own_rule():
    def relabelled(seed):
        domain = random_domain("target", seed)
        return Domain("target", domain.x, (domain.y + 1) % 3)

    task = small_task(target=relabelled(1), test=relabelled(2))
    assert evaluate(task, "target-only", steps=100).scores["accuracy"] > 0.9
    assert evaluate(task, "source-only", steps=100).scores["accuracy"] < 0.1
