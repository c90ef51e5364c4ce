import numpy as np
import pytest
from scipy.special import softmax

import dabench
from dabench import Problem
from dabench_plugins.label_shift.bbse import class_weights
from dabench_plugins.label_shift.held_out import HeldOut, held_out_predictions
from dabench_plugins.label_shift.mlls import bias_corrected_temperature, calibrated_class_weights
from helpers import context_for, evaluate, random_domain, small_task

ONE_HOT = np.eye(2)


def test_bbse_inverts_the_confusion_matrix():
    # Recalls of 0.8 and 0.9. With the classes at 1 : 3, the model says "0" for 0.25 * 0.8 + 0.75 * 0.1 of the rows.
    labels, predicted = np.repeat([0, 1], 10), np.repeat([0, 1, 0, 1], [8, 2, 1, 9])
    held = HeldOut(labels, ONE_HOT[predicted], ONE_HOT[np.repeat([0, 1], [11, 29])])
    np.testing.assert_allclose(class_weights(held), [0.5, 1.5], atol=1e-6)


def test_bbse_leaves_the_weights_alone_when_the_model_says_nothing():
    held = HeldOut(np.repeat([0, 1], 10), ONE_HOT[np.zeros(20, int)], ONE_HOT[np.zeros(30, int)])
    np.testing.assert_allclose(class_weights(held), [1, 1], atol=1e-3)


def posteriors(rng, priors, rows=20_000):
    """Labels, and their exact posteriors under equal priors."""
    labels = rng.choice(3, rows, p=priors)
    return labels, softmax(1.5 * (rng.normal(size=(rows, 3)) + 1.5 * np.eye(3)[labels]), axis=1)


def distorted(probabilities):
    return softmax(2.5 * np.log(probabilities) + [1, 0, -1], axis=1)


def test_calibration_undoes_a_temperature_and_a_bias():
    labels, exact = posteriors(np.random.default_rng(0), np.full(3, 1 / 3))
    calibrate = bias_corrected_temperature(distorted(exact), labels)
    assert np.abs(calibrate(distorted(exact)) - exact).mean() < 0.005


def test_mlls_is_the_fixed_point_of_em_and_finds_the_priors():
    rng = np.random.default_rng(0)
    (labels, source), (_, target) = posteriors(rng, np.full(3, 1 / 3)), posteriors(rng, [0.7, 0.25, 0.05])
    calibrate, weights = calibrated_class_weights(HeldOut(labels, distorted(source), distorted(target)))
    np.testing.assert_allclose(weights, [2.1, 0.75, 0.15], atol=0.08)

    prior, on_target, by_em = calibrate(distorted(source)).mean(axis=0), calibrate(distorted(target)), np.ones(3)
    for _ in range(300):
        by_em = (on_target * by_em / (on_target @ by_em)[:, None]).mean(axis=0) / prior
    np.testing.assert_allclose(weights, by_em, atol=1e-5)


@pytest.mark.parametrize("recipe", ["linear", "plain"])
@pytest.mark.parametrize("method", ["bbse", "mlls"])
def test_the_correction_gains_what_the_true_priors_would(method, recipe):
    task = dabench.dataset("target-shift", rows=6000, columns=2).build()
    ours, baseline = (evaluate(task, name, recipe=recipe, steps=150).scores for name in (method, "source-only"))
    best = evaluate(task, "true-weights", recipe="linear").scores
    assert ours["class_weight_error"] < 0.01 < 0.8 < baseline["class_weight_error"]
    assert ours["accuracy"] > best["accuracy"] - 0.01 > baseline["accuracy"] + 0.02


def test_no_row_is_predicted_by_a_model_that_saw_it_or_its_copy():
    rows = random_domain("source", 0, 300)
    noise = dabench.Domain("source", np.tile(rows.x, (2, 1)), np.tile(np.random.default_rng(0).permutation(rows.y), 2))
    held = held_out_predictions(Problem((noise,), rows, 3), context_for(small_task(), recipe="nearest-neighbour"))
    assert len(held.labels) == 600
    assert np.mean(held.on_source.argmax(axis=1) == held.labels) < 0.45


@pytest.mark.usefixtures("real_data")
@pytest.mark.slow
def test_errors_on_mnist_are_below_the_published_ones():
    """Dirichlet(1), with 2,000 held-out source rows and 2,000 target rows (Alexandari et al. 2020)."""
    task = dabench.dataset("digits", source="mnist", target="usps").build()
    rng, (mnist,) = np.random.default_rng(0), task.split(0).source_train
    context = context_for(task, steps=1000)
    model = context.recipe.fit(mnist.take(np.arange(35_000)), 10, None, context)
    outputs, labels = model(mnist.x[35_000:]), mnist.y[35_000:]
    errors = []
    for _ in range(100):
        held, rest = np.split(rng.permutation(len(labels)), [2000])
        chance = (rng.dirichlet(np.ones(10)) / np.bincount(labels[rest]))[labels[rest]]
        target = rng.choice(rest, 2000, p=chance / chance.sum())
        truth = np.bincount(labels[target], minlength=10) / np.bincount(labels[held])
        sample = HeldOut(labels[held], outputs[held], outputs[target])
        errors.append([np.mean((w - truth) ** 2) for w in (class_weights(sample), calibrated_class_weights(sample)[1])])
    bbse, mlls = np.median(errors, axis=0)
    print(f"median class-weight error: bbse {bbse:.5f}, mlls {mlls:.5f}")
    assert bbse <= 0.0028
    assert mlls <= 0.0017
