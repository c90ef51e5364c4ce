"""The base class of methods that train the recipe's network in stages, or with several optimisers."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor

from dabench.context import Context
from dabench.params import Param
from dabench.tracks.adaptation.method import Adapter, Problem
from dabench.training.batch_norm import Passes, Statistics, encode_domains, start_training, with_statistics_of
from dabench.training.batches import Batches
from dabench.training.module import NeuralModule
from dabench.training.network import Network
from dabench.training.shared import train_once
from dabench.training.stage import Stage, Update
from dabench.training.supervised import train_network

LABELLED_TARGET_ROWS = 16


class Batch(NamedTuple):
    """One step's inputs, after the recipe's augmentation."""

    source: Tensor
    labels: Tensor
    target: Tensor


class Encoded(NamedTuple):
    """One domain's batch after the network."""

    features: Tensor
    outputs: Tensor
    """Logits, or one column of standardised values for regression."""
    labels: Tensor | None = None
    """None for the target."""


class StagedAdapter(Adapter, NeuralModule):
    """Runs `stages()` in order, and predicts with `network`."""

    batch_norm: Passes = Param("joint")
    """In training, the domains share one batch, or each has its own pass, or the statistics stay as they are."""
    test_statistics: Statistics = Param("training")
    """In prediction, BatchNorm uses its running averages, or statistics measured anew on one domain."""
    target_label_weight: float = Param(1.0, ge=0)
    """A task's few labelled target rows join the source, where they are rare. So they also get a loss of their own."""

    starts_from_source: ClassVar[bool] = False
    """If so, `network` starts as the baseline's trained model, and not from its initial weights."""
    feature_size: int
    output_size: int

    def build(self) -> None:
        """Create the method's own layers."""

    @abstractmethod
    def stages(self) -> Iterable[Stage]:
        """In a generator, the code after each `yield` runs when that stage has been trained."""

    def predictors(self) -> list[Network]:
        """The networks whose predictions are averaged."""
        return [self.network]

    def fit(self, problem: Problem, context: Context) -> None:
        labelled, target, few = problem.labelled, problem.target.unlabelled(), problem.labelled_target
        if self.starts_from_source:
            self.network = train_network(labelled, problem.classes, None, context)
        else:
            self.network = Network(labelled, problem.classes, context)
        self.feature_size, self.output_size = self.network.head.in_features, self.network.head.out_features
        self.source_batches = Batches(labelled, "source", context)
        self.target_batches = Batches(target, "target", context)
        if few is not None:
            self._few_batches = Batches(few, "labelled target", context)
        self.build()
        self.to(context.device)
        for number, stage in enumerate(self.stages()):
            for network in self.predictors():
                start_training(network, self.batch_norm)
            if few is not None and self.target_label_weight:
                stage = replace(stage, updates=partial(self._with_target_labels, stage))
            train = partial(self.optimise, stage, context)
            if stage.shared_across:
                ignored = ("test_statistics", *stage.shared_across)
                params = {name: value for name, value in self.params.items() if name not in ignored}
                train_once(self, train, context, context.method, number, params, labelled, target, few)
            else:
                train()
            for batches in self._all_batches():
                batches.restart()
        self._settle_statistics()

    def batch(self, step: int, rows: int | None = None) -> Batch:
        """With at most `rows` of each domain."""
        source, target = self.source_batches.rows(step, rows), self.target_batches.rows(step, rows)
        return Batch(
            self.source_batches.inputs(source), self.source_batches.labels(source), self.target_batches.inputs(target)
        )

    def encode(self, *domains: Tensor, network: Network | None = None) -> list[Encoded]:
        """Passes each domain's inputs through the network, as `batch_norm` says."""
        network = network or self.network
        return [Encoded(each, network.head(each)) for each in encode_domains(network, domains, self.batch_norm)]

    def task_loss(self, outputs: Tensor, labels: Tensor) -> Tensor:
        return self.network.losses(outputs, labels).mean()

    def _with_target_labels(self, stage: Stage, step: int) -> Iterator[Update]:
        """Adds their task loss to each update that trains a predicting backbone."""
        for update in stage.updates(step):
            trained = {layer for player in update.players or stage.players for layer in player.modules()}
            losses = [self._target_label_loss(step, each) for each in self.predictors() if each.backbone in trained]
            yield Update(update.loss + self.target_label_weight * sum(losses), *update.players)

    def _target_label_loss(self, step: int, network: Network) -> Tensor:
        """Unlabelled rows come along, because BatchNorm needs more than a few."""
        rows = self._few_batches.rows(step, LABELLED_TARGET_ROWS)
        batch = self.batch(step, 2 * LABELLED_TARGET_ROWS)
        mixed = torch.cat([self._few_batches.inputs(rows), batch.target[: len(rows)]])
        _, target = self.encode(batch.source, mixed, network=network)
        return self.task_loss(target.outputs[: len(rows)], self._few_batches.labels(rows))

    def _settle_statistics(self) -> None:
        self._for_source = self._for_target = self.predictors()
        if self.test_statistics != "training":
            self._for_source = self._for_target = [
                with_statistics_of(self.source_batches, network) for network in self.predictors()
            ]
        if self.test_statistics == "target":
            self._for_target = [with_statistics_of(self.target_batches, network) for network in self.predictors()]

    def predict(self, x: np.ndarray) -> np.ndarray:
        return np.mean([network.predict(x) for network in self._for_target], axis=0)

    def predict_source(self, x: np.ndarray) -> np.ndarray:
        if self.test_statistics != "target":
            return self.predict(x)
        return np.mean([network.predict(x) for network in self._for_source], axis=0)

    def learnt_features(self, source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._for_source[0].features(source), self._for_target[0].features(target)
