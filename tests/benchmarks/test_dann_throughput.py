"""A DANN grid against SKADA's DANN: the same network, critic, batch size, optimiser and rows, on the whole machine."""

import time

import numpy as np
import pytest
import torch
from joblib import cpu_count
from torch import nn

import dabench
from dabench.training.network import Network
from helpers import context_for, plugin

skada = pytest.importorskip("skada.deep")

TASK = {"source": "usps", "target": "mnist"}


class Classifier(nn.Module):
    def __init__(self, network):
        super().__init__()
        self.backbone, self.head = network.backbone, network.head

    def forward(self, x, sample_weight=None):
        return self.head(self.backbone(x))


class Critic(nn.Module):
    def __init__(self, feature_size):
        super().__init__()
        dann = plugin("method", "dann")()
        dann.feature_size = feature_size
        dann.build()
        self.layers, self.weight = dann.critic, dann.weight

    def forward(self, features):
        return self.layers(dabench.reverse_gradient(features, self.weight)).sigmoid().squeeze(1)


def run_skada(backbone, steps):
    """Steps a second over `fit` and `predict`, and over the epochs alone. Its runs take turns on all cores."""
    task = plugin("dataset", "digits")(**TASK).build()
    context = context_for(task, backbone=backbone)
    splits = task.split(context)
    source, target = splits.source_train[0], splits.target_adapt
    network = Network(source, 10, context)
    x, test = (
        network.preprocess(torch.from_numpy(images)).numpy()
        for images in (np.concatenate([source.x, target.x]), splits.target_test.x)
    )
    labels = np.concatenate([source.y, np.full(len(target), -1)])
    domains = np.repeat([1, -2], [len(source), len(target)])
    torch.set_num_threads(cpu_count())
    started = time.perf_counter()
    model = skada.DANN(
        Classifier(network),
        layer_name="backbone",
        domain_classifier=Critic(network.head.in_features),
        batch_size=context.recipe.batch_size,
        max_epochs=max(1, round(steps * context.recipe.batch_size / len(target))),
        optimizer=torch.optim.AdamW,
        lr=1e-3,
        train_split=None,
        verbose=0,
    ).fit(x, labels, sample_domain=domains)
    model.predict(test, sample_domain=np.full(len(test), -2))
    seconds = time.perf_counter() - started
    batches = [batch for epoch in model.history for batch in epoch["batches"]]
    assert batches[0]["train_batch_size"] == 2 * context.recipe.batch_size
    return len(batches) / seconds, len(batches) / sum(model.history[:, "dur"])


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize(("backbone", "steps"), [("convnet", 3500), ("lenet", 860)])
def test_dann_grid_against_skada(benchmark, report, backbone, steps):
    """Our whole time is the call, with the workers' imports, planning, scoring and the board."""
    seeds = 2 * cpu_count()
    recipe = {"name": "plain", "backbone": backbone, "steps": steps}
    grid = {"recipe": recipe, "seeds": seeds, "tasks": [{"dataset": "digits", **TASK}], "methods": ["dann"]}
    dabench.run(grid, dry_run=True)  # decodes the data, as a first use does

    started = time.perf_counter()
    board = benchmark.pedantic(dabench.run, (grid,), {"devices": "cpu", "quiet": True})
    ours = seeds * steps / (time.perf_counter() - started), cpu_count() * steps / board.seconds[0]
    assert set(board.status) == {"ok"}

    for scope, our_rate, their_rate in zip(("whole", "training"), ours, run_skada(backbone, steps), strict=True):
        benchmark.extra_info[f"{scope}_ratio"] = ratio = our_rate / their_rate
        report(f"DANN steps/s, {backbone}, {scope}: dabench {our_rate:.1f}, SKADA {their_rate:.1f}, ratio {ratio:.2f}")
