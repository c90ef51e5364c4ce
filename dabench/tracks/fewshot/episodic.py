"""The base classes of methods that train the recipe's backbone on episodes."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.params import Param
from dabench.tracks.fewshot.episodes import ClassRows
from dabench.tracks.fewshot.method import FewShotLearner
from dabench.training.batches import Batches, on_device
from dabench.training.layers import count_parameters
from dabench.training.module import NeuralModule
from dabench.training.network import Encoder
from dabench.training.recipe import neural_recipe
from dabench.training.shared import train_once
from dabench.training.stage import Stage, Update


class EpisodeBatches(Batches):
    """As many episodes a step as fill the recipe's batch."""

    def __init__(self, data: Domain, ways: int, examples: int, context: Context) -> None:
        super().__init__(data, "episode", context)
        self._class_rows, self._rng = ClassRows(data.labels), context.rng
        self._shape = max(1, round(self.recipe.batch_size / (ways * examples))), ways, examples

    def episodes(self, step: int) -> Tensor:
        """Episodes x ways x examples x a row's shape, after the recipe's augmentation."""
        return self.inputs(self.rows(step)).unflatten(0, self._shape)

    def _rows_of(self, step: int) -> Tensor:
        return on_device(self._class_rows.draw(*self._shape, self._rng(f"episodes {step}")).ravel(), self.x.device)


class EpisodicLearner(FewShotLearner, NeuralModule):
    """Trained once for all the test settings that have the same `training_ways`. All its state must be in tensors."""

    examples: int = Param(4, ge=2, le=1000)
    """Of each class in a training episode."""
    steps: float = Param(1.0, gt=0, le=1000)
    """As a fraction of the recipe's."""

    test_params: ClassVar[tuple[str, ...]] = ()
    """Those that training does not depend on."""
    encoder: Encoder
    ways: int
    """Of a training episode."""

    def build(self) -> None:
        """Create the method's own layers."""

    def training_ways(self, test_ways: int) -> int:
        return test_ways

    @abstractmethod
    def episode_loss(self, x: Tensor) -> Tensor:
        """`x` is episodes x ways x examples x a row's shape, preprocessed."""

    @abstractmethod
    def logits(self, support: Tensor, queries: Tensor) -> Tensor:
        """As `predict`, for preprocessed rows."""

    def undecayed(self) -> list[nn.Module]:
        """Its layers that are exempt from weight decay."""
        return []

    def query_loss(self, logits: Tensor) -> Tensor:
        """The recipe's cross-entropy, for a training episode's queries."""
        labels = ordered_labels(logits)
        return F.cross_entropy(logits.flatten(0, -2), labels.flatten(), label_smoothing=self._label_smoothing)

    def fit(self, data: Domain, classes: int, ways: int, context: Context) -> None:
        self.encoder, self.ways = Encoder(data, context), min(self.training_ways(ways), classes)
        self._label_smoothing = neural_recipe(context).label_smoothing
        self.build()
        self.to(context.device)
        params = {name: value for name, value in self.params.items() if name not in self.test_params}
        if count_parameters(self):
            train_once(self, partial(self._meta_train, data, context), context, context.method, params, self.ways, data)
        self.eval()

    def _meta_train(self, data: Domain, context: Context) -> None:
        self._batches = EpisodeBatches(data, self.ways, self.examples, context)
        self.optimise(Stage(self._updates, {self: 1.0}, steps=self.steps, undecayed=tuple(self.undecayed())), context)

    def _updates(self, step: int) -> Iterator[Update]:
        yield Update(self.episode_loss(for_each_row(self.encoder.preprocess, self._batches.episodes(step), 3)))

    @torch.no_grad()
    def predict(self, support: np.ndarray, queries: np.ndarray) -> np.ndarray:
        inputs = (
            for_each_row(self.encoder.preprocess, on_device(x, self.device), axes)
            for x, axes in ((support, 3), (queries, 2))
        )
        return self.logits(*inputs).cpu().double().softmax(dim=-1).numpy()


class MetricLearner(EpisodicLearner):
    """Compares features. Its one training serves any number of ways and shots."""

    train_ways: int = Param(32, ge=2)

    @abstractmethod
    def compare(self, support: Tensor, queries: Tensor) -> Tensor:
        """Logits, from episodes x ways x shots x features and episodes x queries x features."""

    def training_ways(self, test_ways: int) -> int:
        return self.train_ways

    def episode_loss(self, x: Tensor) -> Tensor:
        """Each example in turn is its class's one shot, so one pass of the backbone gives several episodes."""
        features = for_each_row(self.encoder.backbone, x, 3).float()
        turns = torch.cat([features.roll(turn, dims=2) for turn in range(self.examples)])
        with torch.autocast(x.device.type, enabled=False):  # distances are small differences of large products
            return self.query_loss(self.compare(turns[:, :, :1], turns[:, :, 1:].flatten(1, 2)))

    def logits(self, support: Tensor, queries: Tensor) -> Tensor:
        backbone = self.encoder.backbone
        return self.compare(for_each_row(backbone, support, 3), for_each_row(backbone, queries, 2))


def ordered_labels(logits: Tensor) -> Tensor:
    """For ... x rows x ways logits of rows that come class by class, equally many of each."""
    *leading, rows, ways = logits.shape
    return torch.arange(ways, device=logits.device).repeat_interleave(rows // ways).expand(*leading, rows)


def for_each_row(layers: nn.Module, x: Tensor, axes: int) -> Tensor:
    """One pass over all rows, which the first `axes` axes of `x` number."""
    return layers(x.flatten(0, axes - 1)).unflatten(0, x.shape[:axes])
