"""Each few-shot method against a closed form. The gradient methods are tested on a softmax regression."""

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from dabench import Domain, FewShotTask
from dabench_plugins.fewshot.episode_norm import EpisodeNorm
from dabench_plugins.fewshot.pretrained_features import logistic_regression
from helpers import context_for, plugin

WAYS, COLUMNS, RATE = 3, 4, 0.4
RNG = np.random.default_rng(0)
EPISODES = RNG.normal(size=(2, WAYS, 3, COLUMNS))
QUERIES = RNG.normal(size=(2, 5, COLUMNS))


def fitted(name, backbone="identity", **params):
    parts = [Domain("", RNG.normal(size=(12, COLUMNS)), np.arange(12) % WAYS + 10 * part) for part in range(3)]
    task, method = FewShotTask(*parts), plugin("method", name)(examples=3, **params)
    method.fit(task.train, WAYS, WAYS, context_for(task, backbone=backbone, steps=1, lr=1e-12, label_smoothing=0))
    method.zero_grad()
    return method.double()


def joined(weight, bias):
    return np.column_stack([weight.detach(), bias.detach()]).ravel()


def slope_and_curvature(theta, rows):
    """Of the mean cross-entropy of ways x examples x columns."""
    x = np.column_stack([rows.reshape(-1, COLUMNS), np.ones(rows[..., 0].size)])
    p = softmax(x @ theta.reshape(WAYS, -1).T, axis=1)
    slope = (p - np.eye(WAYS).repeat(rows.shape[1], axis=0)).T @ x / len(x)
    return slope.ravel(), np.mean(
        [np.kron(np.diag(q) - np.outer(q, q), np.outer(r, r)) for q, r in zip(p, x, strict=True)], axis=0
    )


def meta_gradient(method):
    method.episode_loss(torch.tensor(EPISODES)).backward()
    weight, bias = method.learner.parameters()
    return joined(weight, bias), joined(weight.grad, bias.grad)


@pytest.mark.parametrize("steps", [1, 3])
@pytest.mark.parametrize(("name", "params"), [("maml", {}), ("maml", {"first_order": True}), ("anil", {})])
def test_the_meta_gradient_is_the_query_slope_through_each_steps_jacobian(name, params, steps):
    start, ours = meta_gradient(fitted(name, inner_lr=RATE, inner_steps=steps, **params))
    expected = []
    for episode in EPISODES:
        theta, jacobian = start, np.eye(len(start))
        for _ in range(steps):
            slope, curvature = slope_and_curvature(theta, episode[:, :1])
            theta = theta - RATE * slope
            jacobian -= 0 if params else RATE * curvature @ jacobian
        expected.append(jacobian.T @ slope_and_curvature(theta, episode[:, 1:])[0])
    np.testing.assert_allclose(ours, np.mean(expected, axis=0), atol=1e-12)


@pytest.mark.parametrize("name", ["maml", "anil"])
def test_the_meta_gradient_of_a_deep_network_matches_finite_differences(name):
    method, x = fitted(name, "mlp", inner_lr=0.1, inner_steps=2), torch.tensor(EPISODES)
    method.episode_loss(x).backward()
    weight, losses = next(method.encoder.backbone.parameters()), []
    direction = torch.tensor(RNG.normal(size=weight.shape))
    for step in (1e-8, -2e-8):
        weight.data += step * direction
        losses.append(method.episode_loss(x).item())
    assert (losses[0] - losses[1]) / 2e-8 == pytest.approx((weight.grad * direction).sum().item(), rel=1e-4)


def test_anil_adapts_only_the_head():
    assert [weight.shape for weight in fitted("anil", "mlp").learner.parameters()] == [(WAYS, 64), (WAYS,)]


def test_meta_sgd_learns_each_rate_from_the_product_of_both_slopes():
    method = fitted("meta-sgd", inner_lr=0.5)
    start, _ = meta_gradient(method)
    inner = [slope_and_curvature(start, episode[:, :1])[0] for episode in EPISODES]
    outer = [
        slope_and_curvature(start - 0.5 * slope, episode[:, 1:])[0]
        for slope, episode in zip(inner, EPISODES, strict=True)
    ]
    np.testing.assert_allclose(
        joined(*(rate.grad for rate in method.rates)), -np.mean(np.multiply(inner, outer), axis=0), atol=1e-9
    )


def test_reptile_points_from_the_adapted_weights_to_the_initial_ones():
    start, ours = meta_gradient(fitted("reptile", inner_lr=RATE, inner_steps=3))
    reached = []
    for episode in EPISODES:
        theta = start
        for example in range(3):
            theta = theta - RATE * slope_and_curvature(theta, episode[:, [example]])[0]
        reached.append(theta)
    np.testing.assert_allclose(ours, start - np.mean(reached, axis=0), atol=1e-12)


def test_first_order_has_its_own_defaults_and_given_values_win():
    method = plugin("method", "maml")(first_order=True, inner_steps=2)
    assert (method.inner_lr, method.inner_steps) == (0.1, 2)


def test_episode_norm_is_batch_norm_on_its_reference_rows():
    x, norm = torch.randn(6, 2, 3, 3), EpisodeNorm(2)
    norm.reference_rows = 4
    torch.testing.assert_close(norm(x)[:4], torch.nn.BatchNorm2d(2)(x[:4]))


def probabilities(method):
    return method.compare(torch.tensor(EPISODES), torch.tensor(QUERIES))[1].softmax(dim=1).detach()


def test_protonet_is_a_softmax_of_squared_distances_to_class_means():
    expected = softmax(-cdist(QUERIES[1], EPISODES[1].mean(axis=1), "sqeuclidean"), axis=1)
    np.testing.assert_allclose(probabilities(fitted("protonet", scale=1)), expected)


def test_matching_sums_attention_over_each_class():
    attention = softmax(1 - cdist(QUERIES[1], EPISODES[1].reshape(-1, COLUMNS), "cosine"), axis=1)
    np.testing.assert_allclose(probabilities(fitted("matching", scale=1)), attention.reshape(5, WAYS, 3).sum(axis=2))


def test_relation_regresses_a_score_of_each_joined_pair():
    method = fitted("relation")
    pair = torch.tensor(np.concatenate([EPISODES[1, 2].mean(axis=0), QUERIES[1, 4]]))
    first_layer = torch.cat([method.of_class.weight, method.of_query.weight], dim=1)
    scores = method.compare(torch.tensor(EPISODES), torch.tensor(QUERIES))
    assert scores[1, 4, 2].item() == pytest.approx(method.relate((first_layer @ pair)[None]).item())
    assert method.query_loss(torch.tensor([[[0.0, 99], [-99, 99]]])) == (0.25 + 1) / 2


def test_the_fitted_head_is_scikit_learns_logistic_regression():
    support, labels = EPISODES.reshape(2, -1, COLUMNS), np.arange(WAYS).repeat(3)
    logits = logistic_regression(torch.tensor(support), torch.eye(WAYS)[labels], torch.tensor(QUERIES), 0.1)
    solved = LogisticRegression(C=10, fit_intercept=False, tol=1e-10, max_iter=1000).fit(support[1], labels)
    np.testing.assert_allclose(logits[1].softmax(dim=1), solved.predict_proba(QUERIES[1]), atol=1e-3)
