"""What must hold for every built-in adaptation method, beyond what `dabench.check` asks."""

import numpy as np
import pytest
from scipy import sparse

from dabench import AdaptationTask, Domain
from helpers import evaluate, methods_of, predictions, random_domain, small_task

pytestmark = pytest.mark.slow

SPECS = methods_of("adaptation")
RANKED = [name for name, spec in SPECS.items() if not spec.privileged]
TABLE, IMAGES = (3,), (1, 8, 8)
UNLABELLED = [name for name in RANKED if "target_labels" not in SPECS[name].needs]


def settings(method):
    needs = SPECS[method].needs
    recipe = {"recipe": "plain", "steps": 12} if "network" in needs else {"recipe": "linear"}
    return recipe | {"target_labels": 3 * ("target_labels" in needs)}


@pytest.mark.parametrize("method", UNLABELLED)
def test_every_method_learns_from_the_few_target_labels(method):
    shape = IMAGES if "images" in SPECS[method].needs else TABLE
    task = small_task(shape)
    without, with_some = (predictions(task, method, **settings(method) | {"target_labels": k}) for k in (0, 20))
    assert np.abs(without - with_some).max() > 1e-4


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
