"""Each weighting against a generic solver or its formula, on fixed gradients and losses."""

from itertools import permutations, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import softmax

from dabench import Domain, Lesson
from helpers import plugin

CLASSES = {name: plugin("weighting", name) for name in ("fixed", "uncertainty", "dwa", "gradnorm", "mgda", "pcgrad")}
seeds = st.integers(0, 10_000)


def built(name, classes=(2, 2), seed=0, **params):
    weighting = CLASSES[name](**params)
    weighting.lessons = [Lesson(Domain(f"t{n}", np.zeros((1, 1))), each, 0) for n, each in enumerate(classes)]
    weighting.rng = np.random.default_rng(seed)
    weighting.build()
    return weighting


def direction(name, gradients, seed=0, **params):
    """What reaches shared weights whose subtasks have these gradients."""
    weights = torch.zeros(gradients.shape[1], dtype=torch.float64, requires_grad=True)
    losses = list(torch.tensor(gradients) @ weights)
    built(name, [2] * len(gradients), seed, **params).combine(losses, [weights]).backward()
    return weights.grad.numpy()


@given(seeds, st.integers(2, 8), st.integers(1, 12), st.sampled_from([1e-6, 1.0, 1e6]))
def test_mgda_finds_the_point_that_a_generic_solver_finds(seed, subtasks, size, scale):
    gradients = np.random.default_rng(seed).normal(0.3, 1, (subtasks, size))
    solved = minimize(
        lambda c: np.sum((c @ gradients) ** 2),
        np.full(subtasks, 1 / subtasks),
        method="SLSQP",
        bounds=[(0, 1)] * subtasks,
        constraints={"type": "eq", "fun": lambda c: c.sum() - 1},
        tol=1e-14,
    )
    ours = direction("mgda", scale * gradients) / scale
    np.testing.assert_allclose(ours, solved.x @ gradients, atol=1e-4)
    assert (gradients @ ours >= ours @ ours - 1e-7).all()  # no subtask is harmed


def test_mgda_of_unit_lengths_bisects_two_gradients():
    x, y = direction("mgda", np.array([[100.0, 0], [0, 0.01]]), normalise="length")
    assert x == pytest.approx(y)
    assert x > 0


def nearest_without_conflict(gradient, other):
    constraint = {"type": "ineq", "fun": lambda g: g @ other}
    return minimize(
        lambda g: np.sum((g - gradient) ** 2), gradient, method="SLSQP", constraints=constraint, tol=1e-14
    ).x


@given(seeds, st.integers(2, 3))
def test_pcgrad_projects_as_a_generic_solver_does_in_some_order(seed, subtasks):
    gradients = np.random.default_rng(seed).normal(size=(subtasks, 3))

    def projected(own, order):
        gradient = gradients[own]
        for other in order:
            gradient = nearest_without_conflict(gradient, gradients[other])
        return gradient

    each = [[projected(own, order) for order in permutations(set(range(subtasks)) - {own})] for own in range(subtasks)]
    ours = direction("pcgrad", gradients, seed)
    assert min(np.abs(sum(choice) - ours).max() for choice in product(*each)) < 1e-5


@pytest.mark.parametrize("name", ["mgda", "pcgrad", "gradnorm"])
def test_zero_gradients_give_a_zero_step(name):
    assert not direction(name, np.zeros((3, 4))).any()


def test_own_weights_follow_their_own_gradient_and_the_loss_keeps_its_value():
    shared, first, second, unused = weights = [torch.ones(2, requires_grad=True) for _ in range(4)]
    loss = built("mgda").combine([shared[0] + 3 * first.sum(), shared[1] + 5 * second.sum()], weights)
    loss.backward()
    assert loss.item() == 18
    np.testing.assert_allclose([shared.grad, first.grad, second.grad], [[0.5, 0.5], [3, 3], [5, 5]])
    assert unused.grad is None


def test_a_gradient_that_is_not_finite_gives_such_a_loss():
    weight = torch.zeros(1, requires_grad=True)
    assert not built("mgda").combine([weight.sqrt().sum(), weight.sum()], [weight]).isfinite()


def test_fixed_weights_go_by_name():
    assert built("fixed", [2] * 3, weights={"t2": 10, "t0": 0}).total(torch.tensor([1.0, 2, 3])) == 32


def test_uncertainty_settles_on_the_noise_that_explains_each_loss():
    weighting, losses = built("uncertainty", (None, 3)), torch.tensor([4.0, 0.25])
    optimiser = torch.optim.SGD(weighting.parameters(), lr=0.5)
    for _ in range(100):
        optimiser.zero_grad()
        weighting.total(losses).backward()
        optimiser.step()
    np.testing.assert_allclose(weighting.log_variance.detach().exp(), [4, 0.5], rtol=1e-4)


def test_dwa_follows_the_ratio_of_its_last_two_windows():
    weighting = built("dwa", window=2, temperature=0.5)
    history = torch.tensor([[3.0, 1], [5, 3], [1, 2], [1, 2], [7, 7]], requires_grad=True)
    sum(weighting.total(losses) for losses in history).backward()
    np.testing.assert_allclose(history.grad, [*[[1, 1]] * 4, 2 * softmax(np.array([1 / 4, 1]) / 0.5)], rtol=1e-6)


@pytest.mark.parametrize("alpha", [0, 1.5])
def test_gradnorm_settles_where_each_norm_meets_its_target(alpha):
    weighting = built("gradnorm", [2] * 3, alpha=alpha, lr=0.002)
    norms, remaining = np.array([1.0, 2, 4]), np.array([0.5, 0.6, 0.7])
    weighting.coefficients(np.diag(norms**2), np.ones(3))
    weights = [weighting.coefficients(np.diag(norms**2), remaining) for _ in range(3000)][-1]
    wanted = remaining**alpha / norms
    assert weights.sum() == pytest.approx(3)
    np.testing.assert_allclose(weights, wanted / wanted.mean(), rtol=0.05)
