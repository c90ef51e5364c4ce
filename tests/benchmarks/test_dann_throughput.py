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


def skada_steps_per_second(steps):
    """Only the time inside its epochs counts: no imports, set-up, preprocessing or prediction."""
    task = plugin("dataset", "digits")(**TASK).build()
    context = context_for(task)
    splits = task.split(context)
    source, target = splits.source_train[0], splits.target_adapt
    network = Network(source, 10, context)
    x = network.preprocess(torch.from_numpy(np.concatenate([source.x, target.x]))).numpy()
    labels = np.concatenate([source.y, np.full(len(target), -1)])
    domains = np.repeat([1, -2], [len(source), len(target)])
    torch.set_num_threads(cpu_count())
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
    batches = [batch for epoch in model.history for batch in epoch["batches"]]
    assert batches[0]["train_batch_size"] == 2 * context.recipe.batch_size
    return len(batches) / sum(model.history[:, "dur"])


@pytest.mark.usefixtures("real_data")
def test_dann_grid_against_skada(benchmark, report):
    """Our time is the whole call: starting workers, planning, training, scoring and writing the board."""
    seeds = 2 * cpu_count()
    grid = {"seeds": seeds, "tasks": [{"dataset": "digits", **TASK}], "methods": ["dann"]}
    dabench.run(grid, dry_run=True)  # decodes the data, as a first use does

    started = time.perf_counter()
    board = benchmark.pedantic(dabench.run, (grid,), {"devices": "cpu", "quiet": True})
    ours = seeds * board.steps[0] / (time.perf_counter() - started)
    theirs = skada_steps_per_second(board.steps[0])

    benchmark.extra_info.update(steps_per_second=ours, skada_steps_per_second=theirs, ratio=ours / theirs)
    report(f"DANN steps a second: dabench {ours:.0f}, SKADA {theirs:.0f}, ratio {ours / theirs:.2f} (goal 3)")
    assert set(board.status) == {"ok"}
