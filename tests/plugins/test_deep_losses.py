"""Each deep method's loss against a closed form, a generic solver or the paper's formula in loops."""

import math
from itertools import permutations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from losses import SOURCE, TARGET, assert_is_a_saddle, encoded, method, minimise
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.metrics import mutual_info_score
from torch import nn

from dabench import Encoded, certainty, domain_loss, entropy
from dabench_plugins.adversarial.adda import inverted_label_loss
from dabench_plugins.adversarial.iwan import importance
from dabench_plugins.adversarial.mcd import discrepancy
from dabench_plugins.discrepancy.dan import BANDWIDTHS, squared_mmd
from dabench_plugins.discrepancy.deep_coral import coral_loss
from dabench_plugins.generative.cogan import gan_loss
from dabench_plugins.generative.cycada import critic_accuracy, judge_loss, semantic_loss
from dabench_plugins.generative.dtn import ternary_loss
from dabench_plugins.self_training.fixbi import matching_loss, self_penalty
from dabench_plugins.self_training.mcc import class_confusion
from dabench_plugins.self_training.sagnet import only_for, randomised
from dabench_plugins.self_training.self_ensembling import ensembling_loss
from dabench_plugins.self_training.sentry import balanced, committee_verdict, information_entropy_loss
from dabench_plugins.self_training.shot import class_centroids, information, nearest


def normal(*shape, seed=0):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed))


def logits_of(*rows):
    return torch.tensor(rows).log()


def test_entropy_and_certainty():
    logits = normal(6, 4)
    expected = stats.entropy(logits.softmax(dim=1), axis=1)
    np.testing.assert_allclose(entropy(logits), expected, rtol=1e-5)
    assert certainty(torch.tensor([[0.0, 0], [100, -100]])).tolist() == pytest.approx([1.5 / 1.75, 2 / 1.75])


def test_cdan_is_the_papers_objective():
    cdan = method("cdan", 4, weight=0.7, match_shares=False)

    def term(rows, is_source):
        p = rows.outputs.detach().softmax(dim=1)
        d = cdan.critic(torch.stack([torch.kron(*pair) for pair in zip(p, rows.features, strict=True)])).sigmoid()[:, 0]
        w = 1 + (p * p.log()).sum(dim=1).exp()
        return -(w * (d if is_source else 1 - d).log()).sum() / w.sum()

    assert_is_a_saddle(cdan, lambda source, target: term(source, True) + term(target, False))


def test_cdans_source_weights_become_the_ratio_of_the_class_shares():
    cdan = method("cdan", 2, 2)
    for _ in range(1000):
        ratios = cdan.share_ratios(Encoded(SOURCE, SOURCE), Encoded(TARGET, TARGET))
    assert ratios.tolist() == pytest.approx([1 / 3, 1 / 3, 1 / 3, 3], abs=1e-3)


def test_addas_target_loss_at_the_best_critic():
    critic = nn.Linear(2, 1)
    minimise(critic, lambda: domain_loss(critic, SOURCE, TARGET, reverse=0))
    expected = -(0.25 * math.log(0.75) + 0.75 * math.log(0.25))
    assert inverted_label_loss(critic, TARGET).item() == pytest.approx(expected, abs=1e-3)


def test_iwans_weights_are_q_over_p_plus_q_and_move_the_second_critic():
    first, second = nn.Linear(2, 1), nn.Linear(2, 1)
    minimise(first, lambda: domain_loss(first, SOURCE, TARGET, reverse=0))
    weights = importance(first(SOURCE))
    assert weights.tolist() == pytest.approx([2 / 3, 2 / 3, 2 / 3, 2], abs=2e-3)
    minimise(second, lambda: domain_loss(second, SOURCE, TARGET, reverse=0, source_weights=weights))
    assert second(torch.eye(2)).sigmoid().flatten().tolist() == pytest.approx([0.5 / 0.75, 0.5 / 1.25], abs=2e-3)


def test_mcds_discrepancy_is_the_l1_distance():
    first, second = logits_of([0.7, 0.2, 0.1], [0.3, 0.3, 0.4]), logits_of([0.1, 0.2, 0.7], [0.3, 0.3, 0.4])
    assert discrepancy(first, second).item() == pytest.approx(0.6)


def test_coral_loss_of_known_covariances():
    corners = torch.tensor([[1.0, 1], [1, -1], [-1, 1], [-1, -1]]) * math.sqrt(3 / 4)  # the covariance is I
    mixed = corners @ torch.tensor([[2.0, 1], [0, 1]]) + 5  # [[4, 2], [2, 2]]
    assert coral_loss(corners, mixed).item() == pytest.approx((9 + 4 + 4 + 1) / (4 * 2**2))


def test_mmd_between_two_gaussians_has_its_closed_form():
    source, target = normal(1500, 2), normal(1500, 2, seed=1) + torch.tensor([1.5, 0])
    widths = np.array(BANDWIDTHS) * (4 + 1.5**2 / 2)  # times the mean squared distance
    expected = np.mean(2 * widths / (widths + 4) * (1 - np.exp(-(1.5**2) / (widths + 4))))
    assert squared_mmd(source, target).item() == pytest.approx(expected, rel=0.08)
    assert squared_mmd(1000 * source, 1000 * target).item() == pytest.approx(expected, rel=0.08)


def test_mmd_is_unbiased_in_small_batches():
    values = [squared_mmd(normal(4, 2, seed=seed), normal(3, 2, seed=-seed)).item() for seed in range(1, 1000)]
    assert abs(np.mean(values)) < 3 * stats.sem(values)


@given(st.integers(0, 1000))
def test_deepjdot_finds_the_cheapest_of_all_assignments(seed):
    deepjdot, labels = method("deepjdot", 4, weight=0.7, alpha=2), torch.tensor([0, 1, 2, 1])
    source, target = encoded(seed, 4)._replace(labels=labels), encoded(seed + 1, 4)
    distances = cdist(source.features.detach(), target.features.detach(), "sqeuclidean") / 4
    log_p = target.outputs.detach().log_softmax(dim=1).numpy()
    costs = (
        np.mean([2 * distances[i, j] - log_p[j, labels[i]] for i, j in enumerate(to)]) for to in permutations(range(4))
    )
    assert deepjdot.adaptation_loss(source, target).item() == pytest.approx(0.7 * math.tanh(1.5) * min(costs), rel=1e-4)


def test_class_confusion_is_the_papers_formula():
    logits = normal(5, 3)
    p = logits.softmax(dim=1).numpy()
    w = 1 + np.exp(-stats.entropy(p, axis=1))
    c = np.array([[sum(5 * w / w.sum() * p[:, j] * p[:, k]) for k in range(3)] for j in range(3)])
    expected = sum(c[j, k] / c[j].sum() for j, k in permutations(range(3), 2)) / 3
    assert class_confusion(logits).item() == pytest.approx(expected, rel=1e-5)
    assert [class_confusion(each).item() for each in (100 * torch.eye(4), torch.zeros(4, 4))] == pytest.approx(
        [0, 0.75]
    )


def test_shots_information_is_the_mutual_information_of_rows_and_classes():
    counts = np.array([[8, 1, 1], [2, 6, 2], [3, 3, 4], [1, 1, 8]])
    expected = mutual_info_score(None, None, contingency=counts)
    assert information(torch.tensor(counts).log()).item() == pytest.approx(expected, rel=1e-5)


def test_shots_centroids_correct_a_wrong_prediction():
    features = torch.tensor([[5.0, 0], [1, 0.1], [1, -0.1], [0, 1], [0.1, 9]])
    probabilities = torch.tensor([[0.9, 0.1], [0.9, 0.1], [0.4, 0.6], [0.1, 0.9], [0.1, 0.9]])
    assert nearest(features, class_centroids(features, probabilities)).tolist() == [0, 0, 0, 1, 1]


def test_self_ensembling_counts_only_confident_rows():
    student, teacher = logits_of([0.6, 0.4], [0.8, 0.2]), logits_of([0.9, 0.1], [0.4, 0.6])
    assert ensembling_loss(student, teacher, 0.7, 0).item() == pytest.approx(2 * 0.3**2 / 2)
    imbalance = -(math.log(0.7) + math.log(0.3))
    assert ensembling_loss(student, teacher, 0.7, 2).item() == pytest.approx(0.09 + 2 * 0.5 * imbalance)


def test_sentrys_committee_picks_the_last_member_of_the_majority():
    agrees = torch.tensor([[1, 1, 1], [1, 1, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]).T.bool()
    consistent, member = committee_verdict(agrees)
    assert (consistent.tolist(), member.tolist()) == ([True, True, False, False, False], [2, 1, 2, 1, 2])


def test_sentrys_diversity_loss_and_sampling():
    loss = information_entropy_loss(logits_of([0.25, 0.75]), torch.tensor([0, 0]))
    assert loss.item() == pytest.approx(0.25 * math.log(0.75) + 0.75 * math.log(0.25))
    torch.manual_seed(0)
    rows = torch.arange(10_000).view(100, 100)
    assert (balanced(rows, 2 * (rows.flatten() < 500)) < 500).float().mean().item() == pytest.approx(0.5, abs=0.02)


def test_fixbi_learns_the_peers_sure_rows_and_unlearns_its_own_unsure_ones():
    one_unsure, other = logits_of(*[[0.9, 0.1]] * 9, [0.4, 0.6]), logits_of(*[[0.3, 0.7]] * 10)
    assert matching_loss(other, one_unsure).item() == pytest.approx(-0.9 * math.log(0.3))
    softened = 0.4**0.5 / (0.4**0.5 + 0.6**0.5)
    assert self_penalty(one_unsure, torch.tensor(2.0)).item() == pytest.approx(-0.1 * math.log(softened))


def test_sagnet_swaps_styles_and_contents():
    content = nn.functional.instance_norm(normal(2, 3, 4, 4))
    maps = torch.stack([2 * content[0] + 1, 6 * content[1] + 5])
    restyled, style_only = randomised(maps, torch.tensor([1, 0]), torch.full((2, 1, 1, 1), 0.25))
    torch.testing.assert_close(restyled[0], 3 * content[0] + 2, atol=1e-3, rtol=0)
    torch.testing.assert_close(style_only[0], 2 * content[1] + 1, atol=1e-3, rtol=0)


def test_sagnets_adversarial_term_reaches_only_the_affine_weights():
    scale, other = nn.Parameter(torch.tensor(2.0)), nn.Parameter(torch.tensor(3.0))
    only_for([scale], scale**2 * other).backward()
    assert (scale.grad.item(), other.grad) == (12, None)


def test_the_best_least_squares_judge_gives_p_over_p_plus_q():
    judge = nn.Linear(2, 1)
    assert minimise(judge, lambda: judge_loss(judge, SOURCE, TARGET)) == pytest.approx(2 * 0.75 * 0.25, abs=1e-5)
    assert judge(torch.eye(2)).flatten().tolist() == pytest.approx([0.75, 0.25], abs=1e-3)


def test_cycadas_semantic_loss_and_gate():
    before, after = logits_of([0.9, 0.1], [0.2, 0.8]), logits_of([0.3, 0.7], [0.4, 0.6])
    assert semantic_loss(nn.Identity(), before, after).item() == pytest.approx(-(math.log(0.3) + math.log(0.6)) / 2)
    source, target = torch.tensor([[1.0], [-1]]), torch.tensor([[-1.0], [-1]])
    assert critic_accuracy(nn.Identity(), source, target, torch.tensor([1.5, 0.5])) == (0.75 + 1) / 2


def test_the_best_ternary_discriminator_gives_each_kinds_share():
    judge, rows = nn.Linear(2, 3), torch.cat([SOURCE, TARGET, torch.eye(2)[[0, 0, 1, 1]]])
    minimise(judge, lambda: ternary_loss(judge(rows), (0, 1, 2)))
    assert judge(torch.eye(2)).softmax(dim=1)[0].tolist() == pytest.approx([3 / 6, 1 / 6, 2 / 6], abs=2e-3)


def test_cogans_best_discriminator_measures_the_jensen_shannon_divergence():
    judge, divergence = nn.Linear(2, 1), 0.75 * math.log(1.5) + 0.25 * math.log(0.5)
    best = minimise(judge, lambda: gan_loss(judge(SOURCE), judge(TARGET)))
    assert best == pytest.approx(math.log(4) - 2 * divergence, abs=1e-5)


@pytest.mark.parametrize("name", ["cdan", "dan", "deep-coral", "deepjdot", "mcc"])
def test_identical_features_and_logits_of_100_give_a_finite_loss_and_gradient(name):
    features, logits = torch.ones(4, 3, requires_grad=True), torch.tensor([[100.0, -100, -100]] * 4, requires_grad=True)
    rows = Encoded(features, logits, torch.tensor([0, 1, 2, 0]))
    loss = method(name, 3).adaptation_loss(rows, rows)
    gradients = torch.autograd.grad(loss, [features, logits], materialize_grads=True)
    assert all(value.isfinite().all() for value in (loss, *gradients))
