"""The base class of representations that are a network, and how one is fine-tuned."""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np
from torch import Tensor, nn

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.tracks.transfer.method import Pretraining, Representation
from dabench.training.batch_norm import start_training
from dabench.training.batches import Batches
from dabench.training.layers import Backbone
from dabench.training.module import NeuralModule
from dabench.training.network import Encoder, Network
from dabench.training.recipe import Predictor
from dabench.training.stage import Stage, Update
from dabench.training.supervised import Supervised


class EncoderRepresentation(Representation):
    """Its `fit` sets `encoder`."""

    encoder: Encoder
    is_trained: bool = True
    """If so, BatchNorm keeps its statistics in fine-tuning, which a few rows could only spoil."""

    def features(self, x: np.ndarray) -> np.ndarray:
        return self.encoder.features(x)

    def fine_tuned(self, data: Domain, classes: int, steps: float, lr: float, context: Context) -> Predictor:
        network = Network(data, classes, context, deepcopy(self.encoder.backbone))
        network.preprocess = self.encoder.preprocess
        start_training(network, "frozen" if self.is_trained else "joint")
        return _trained(network, Batches(data, "few", context), steps, lr, context)


class Pretrainer(EncoderRepresentation, NeuralModule):
    """Trains the recipe's backbone, from the baseline's initial weights, on `pretraining_loss`."""

    data: Pretraining
    batches: Batches
    """Of `rows()`."""

    def rows(self) -> Domain:
        return self.data.unlabelled

    def build(self, context: Context) -> None:
        """Create the method's own layers."""

    def pretraining_loss(self, step: int) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define pretraining_loss(step)")

    def fit(self, data: Pretraining, context: Context) -> None:
        self.data = data
        rows = self.rows()
        self.encoder, self.batches = Encoder(rows, context), Batches(rows, "source", context)
        self.build(context)
        self.optimise(Stage(self._updates, {self: 1.0}), context)

    def _updates(self, step: int) -> Iterator[Update]:
        yield Update(self.pretraining_loss(step))


class _NoLayers(Backbone):
    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        return nn.Identity()


def head_on(features: Domain, classes: int, steps: float, lr: float, context: Context) -> Predictor:
    """The recipe's augmentation is for inputs, and not for their features."""
    network = Network(features, classes, context, _NoLayers(features.x.shape[1:]))
    return _trained(network, Batches(features, "few", context, augments=False), steps, lr, context)


def _trained(network: Network, batches: Batches, steps: float, lr: float, context: Context) -> Predictor:
    nn.init.zeros_(network.head.weight)  # so that its first, random gradients do not wreck the features
    Supervised(network, batches).fit(context, steps, lr)
    return network.predict
