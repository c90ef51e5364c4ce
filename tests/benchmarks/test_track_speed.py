"""One training step of the multitask and few-shot methods, against a peer that must give the same gradient."""

from timeit import repeat

import higher
import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F
from torchjd import aggregation, autojac

from dabench import Context, Domain
from helpers import plugin

SHAPE = (1, 28, 28)


@pytest.fixture(autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    yield
    torch.set_num_threads(threads)


def race(benchmark, report, title, ours, theirs):
    """Each returns the gradient of one shared weight."""
    expected = theirs()
    assert (ours() - expected).norm() < 0.02 * expected.norm()
    benchmark.pedantic(ours, rounds=20, warmup_rounds=2)
    our_time, their_time = benchmark.stats["min"], min(repeat(theirs, number=1, repeat=20))
    benchmark.extra_info["ratio"] = ratio = their_time / our_time
    report(f"{title}: {1000 * our_time:.0f} ms against {1000 * their_time:.0f} ms, ratio {ratio:.2f}")


@pytest.mark.parametrize(("name", "subtasks"), [("mgda", 2), ("pcgrad", 2), ("mgda", 20)])
def test_a_weighting_against_torchjd(benchmark, report, name, subtasks):
    backbone = plugin("backbone", "conv3")(SHAPE).to(memory_format=torch.channels_last)
    heads = nn.ModuleList(nn.Linear(256, 10) for _ in range(subtasks))
    layers, x, labels = nn.ModuleList([backbone, heads]), torch.randn(64, *SHAPE), torch.randint(10, (subtasks, 64))
    weighting = plugin("weighting", name)()
    weighting.rng = np.random.default_rng(0)
    aggregator = aggregation.MGDA(epsilon=1e-6, max_iters=1000) if name == "mgda" else aggregation.PCGrad()

    def forward():
        layers.zero_grad()
        features = backbone(x)
        return [F.cross_entropy(head(features), y) for head, y in zip(heads, labels, strict=True)], features

    def ours():
        weighting.combine(forward()[0], list(layers.parameters())).backward()
        return next(backbone.parameters()).grad

    def theirs():
        losses, features = forward()
        autojac.mtl_backward(losses, features=features)
        autojac.jac_to_grad(backbone.parameters(), aggregator)
        return next(backbone.parameters()).grad

    race(benchmark, report, f"{name} on {subtasks} subtasks, against TorchJD", ours, theirs)


@pytest.mark.parametrize("episodes", [6, 60])
def test_maml_against_higher(benchmark, report, episodes):
    """Transductive, which is what a loop over episodes with ordinary BatchNorm gives."""
    recipe = plugin("recipe", "plain")(backbone="conv3", steps=1, lr=1e-12, label_smoothing=0)
    maml = plugin("method", "maml")(transductive=True)
    data = Domain("", torch.randn(20, *SHAPE).numpy(), np.arange(20) % 5)
    maml.fit(data, 5, 5, Context(recipe, 0, {"backbone": plugin("backbone", "conv3")}))
    network = nn.Sequential(plugin("backbone", "conv3")(SHAPE), nn.Linear(256, 5)).to(memory_format=torch.channels_last)
    network.load_state_dict(maml.learner.state_dict(), strict=False)
    x, labels = torch.randn(episodes, 5, 4, *SHAPE), torch.arange(5)

    def ours():
        maml.zero_grad()
        maml.episode_loss(x).backward()
        return next(maml.learner.parameters()).grad

    def theirs():
        network.zero_grad()
        optimiser = torch.optim.SGD(network.parameters(), lr=maml.inner_lr)
        for episode in x:
            with higher.innerloop_ctx(network, optimiser, copy_initial_weights=False) as (adapted, inner):
                inner.step(F.cross_entropy(adapted(episode[:, 0]), labels))
                loss = F.cross_entropy(adapted(episode[:, 1:].flatten(0, 1)), labels.repeat_interleave(3))
                (loss / episodes).backward()
        return next(network.parameters()).grad

    race(benchmark, report, f"maml on {episodes} episodes, against higher", ours, theirs)
