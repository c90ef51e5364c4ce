"""Ordinary training on labelled rows, with optional weights."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.training.batch_norm import start_training
from dabench.training.batches import Batches, on_device
from dabench.training.module import NeuralModule
from dabench.training.network import Network
from dabench.training.shared import train_once
from dabench.training.stage import Stage, Update


class Supervised(NeuralModule):
    replayable = supports_ddp = True

    def __init__(self, network: Network, batches: Batches, weights: Tensor | None = None) -> None:
        super().__init__()
        self.network, self.batches, self.weights = network, batches, weights

    def fit(self, context: Context, steps: float = 1.0, lr: float = 1.0) -> None:
        self.optimise(Stage(self._updates, {self.network: lr}, steps=steps), context)

    def _updates(self, step: int) -> Iterator[Update]:
        rows = self.batches.rows(step)
        losses = self.network.losses(self.network(self.batches.inputs(rows)), self.batches.labels(rows))
        yield Update((losses if self.weights is None else losses * self.weights[rows]).mean())


def train_network(data: Domain, classes: int | None, weights: np.ndarray | None, context: Context) -> Network:
    """The recipe's network, trained from its initial weights. Without `weights`, runs share the result."""
    network = Network(data, classes, context)
    row_weights = None if weights is None else on_device(weights.astype(np.float32), context.device)

    def train() -> None:
        Supervised(network, Batches(data, "source", context), row_weights).fit(context)

    if weights is None:
        train_once(network, train, context, data, classes, context.recipe.params)  # a method may pass another recipe
    else:
        train()
    return network


def train_further(network: Network, data: Domain, context: Context, *, steps: float, lr: float) -> None:
    """Go on training on other rows, with these fractions of the recipe's steps and learning rate.

    BatchNorm keeps its statistics, which a few rows could only spoil.
    """
    start_training(network, "frozen")
    Supervised(network, Batches(data, "further", context)).fit(context, steps, lr)
