import math

import pytest
import torch
from losses import SOURCE, TARGET, assert_is_a_saddle, method, minimise

from dabench import Encoded, domain_loss, warmup


def test_dann_is_the_papers_objective():
    dann = method("dann", 4, weight=0.7)

    def formula(source, target):
        on_source, on_target = dann.critic(source.features).sigmoid(), dann.critic(target.features).sigmoid()
        return -on_source.log().mean() - (1 - on_target).log().mean()

    assert_is_a_saddle(dann, formula)


def test_mdd_is_the_papers_objective():
    mdd = method("mdd", 4, weight=0.7, margin=3)

    def agreement(batch):
        return mdd.auxiliary(batch.features).softmax(dim=1).gather(1, batch.outputs.argmax(dim=1, keepdim=True))

    assert_is_a_saddle(mdd, lambda s, t: -3 * agreement(s).log().mean() - (1 - agreement(t)).log().mean())


def test_the_best_critic_measures_the_jensen_shannon_divergence():
    critic = torch.nn.Linear(2, 1)
    divergence = 0.75 * math.log(1.5) + 0.25 * math.log(0.5)
    best = minimise(critic, lambda: domain_loss(critic, SOURCE, TARGET, reverse=1))
    assert best == pytest.approx(math.log(4) - 2 * divergence, abs=1e-5)


def test_the_best_auxiliary_head_agrees_with_probability_gamma_p_over_gamma_p_plus_q():
    mdd = method("mdd", 2, 2, margin=4)
    minimise(mdd, lambda: mdd.adaptation_loss(Encoded(SOURCE, SOURCE), Encoded(TARGET, TARGET)))
    agreement = mdd.auxiliary(torch.eye(2)).softmax(dim=1).diagonal()
    assert agreement.tolist() == pytest.approx([3 / 3.25, 1 / 1.75], abs=2e-3)


@pytest.mark.parametrize("name", ["dann", "mdd"])
@pytest.mark.parametrize("sign", [1, -1])
def test_logits_of_100_give_a_finite_loss_and_gradient(name, sign):
    instance = method(name, 3)
    instance.critic = instance.auxiliary = torch.nn.Identity()
    features = (sign * torch.tensor([[100.0, -100, -100]])).requires_grad_()
    batch = Encoded(features, torch.tensor([[1.0, 0, 0]]))
    loss = instance.adaptation_loss(batch, batch)
    loss.backward()
    assert 50 < loss.item() < 1000
    assert features.grad.isfinite().all()


def test_warmup_runs_from_zero_to_one():
    assert (warmup(0), warmup(1)) == pytest.approx((0, 1), abs=1e-4)
