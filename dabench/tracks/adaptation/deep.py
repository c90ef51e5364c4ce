"""The base class of methods that add a loss on source and target features."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dabench.context import Context
from dabench.tracks.adaptation.method import Adapter, Problem
from dabench.training.batches import Batches
from dabench.training.module import NeuralModule
from dabench.training.network import Network


class Encoded(NamedTuple):
    """One domain's batch after the network."""

    features: Tensor
    outputs: Tensor
    """Logits, or one column of standardised values for regression."""
    labels: Tensor | None = None
    """None for the target."""


class DeepAdapter(Adapter, NeuralModule):
    """Minimises the task loss on the source plus `adaptation_loss`.

    Each domain takes its own pass through the backbone, so BatchNorm normalises it by its own statistics, in
    training and in prediction.
    """

    feature_size: int
    output_size: int

    def build(self) -> None:
        """Create the method's own layers. They are optimised with the network."""

    @abstractmethod
    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor: ...

    def fit(self, problem: Problem, context: Context) -> None:
        self.network = Network(problem.source, problem.classes, context)
        self.feature_size, self.output_size = self.network.head.in_features, self.network.head.out_features
        self.build()
        self.source_batches = Batches(problem.source, "source", context)
        self.target_batches = Batches(problem.target.unlabelled(), "target", context)
        self.optimise(context)
        self.predict_in_source = self.network.predictor(self.source_batches)
        self.predict_in_target = self.network.predictor(self.target_batches)

    def loss(self, step: int) -> Tensor:
        labels = self.source_batches.labels(step)
        source = self.network.encode(self.source_batches.inputs(step))
        target = self.network.encode(self.target_batches.inputs(step))
        source_outputs, target_outputs = self.network.head(torch.cat([source, target])).chunk(2)
        adaptation = self.adaptation_loss(Encoded(source, source_outputs, labels), Encoded(target, target_outputs))
        return self.network.losses(source_outputs, labels).mean() + adaptation

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.predict_in_target(x)

    def predict_source(self, x: np.ndarray) -> np.ndarray:
        return self.predict_in_source(x)
