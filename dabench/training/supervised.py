"""Ordinary training on labelled rows, with optional weights."""

import numpy as np
from torch import Tensor

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.training.batches import Batches, on_device
from dabench.training.module import NeuralModule
from dabench.training.network import Network
from dabench.training.recipe import Predictor


class Supervised(NeuralModule):
    def fit(self, data: Domain, classes: int | None, weights: np.ndarray | None, context: Context) -> Predictor:
        self.network = Network(data, classes, context)
        self.batches = Batches(data, "source", context)
        self.weights = None if weights is None else on_device(weights.astype(np.float32), context.device)
        self.optimise(context)
        return self.network.predict

    def loss(self, step: int) -> Tensor:
        rows = self.batches.rows(step)
        losses = self.network.losses(self.network(self.batches.inputs(rows)), self.batches.labels(rows))
        return (losses if self.weights is None else losses * self.weights[rows]).mean()
