"""The base class of methods that learn all subtasks in one network."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from dabench.context import Context
from dabench.data.domain import pool
from dabench.params import Param
from dabench.tracks.multitask.method import MultitaskLearner
from dabench.tracks.multitask.task import Lesson
from dabench.training.batches import Batches, on_device
from dabench.training.distributed import mean_over_ranks
from dabench.training.layers import Backbone, count_parameters
from dabench.training.module import NeuralModule
from dabench.training.network import Encoder, Head, apply_to_rows
from dabench.training.recipe import neural_recipe
from dabench.training.stage import Stage, Update


class SharedNetwork(MultitaskLearner, NeuralModule):
    """An architecture gives each subtask's features. A linear head for each, and the weighting, come from here."""

    supports_ddp = True

    weighting: str | dict[str, Any] = Param("equal")
    """A weighting's name, or a mapping of `name` and its params."""

    backbone: Backbone
    """The recipe's, with the initial weights that the baseline's have."""
    input_shape: tuple[int, ...]
    feature_size: int
    subtasks: int

    def build(self) -> None:
        """Create the architecture's own layers."""

    @abstractmethod
    def features(self, x: Tensor, rows: Mapping[int, slice]) -> list[Tensor]:
        """For each subtask in `rows`, the features of its rows of `x`."""

    def undecayed(self) -> list[nn.Module]:
        """Its layers that are exempt from weight decay."""
        return []

    def new_backbone(self) -> Backbone:
        return self._make_backbone()

    def fit(self, lessons: Sequence[Lesson], context: Context) -> None:
        tables = {lesson.inputs: lesson.data for lesson in lessons}
        encoder = Encoder(pool(list(tables.values())), context)
        self.preprocess, self.backbone, self.feature_size = encoder.preprocess, encoder.backbone, encoder.feature_size
        self.input_shape, self.subtasks = lessons[0].data.x.shape[1:], len(lessons)
        self._make_backbone = partial(neural_recipe(context).make_backbone, self.input_shape, context)
        self.heads: Any = nn.ModuleList(Head(self.feature_size, each.data, each.classes, context) for each in lessons)
        self.build()
        self.parameter_count, self._weights = count_parameters(self), list(self.parameters())

        self.weigher = context.parts["weighting"]()
        self.weigher.lessons, self.weigher.rng = lessons, context.rng("weighting")
        self.weigher.build()
        self._batches = {number: Batches(data, "source", context) for number, data in tables.items()}
        self._labels = [(lesson.inputs, on_device(lesson.data.labels, context.device)) for lesson in lessons]
        self.to(context.device)
        self.optimise(Stage(self._updates, {self: 1.0}, undecayed=(*self.undecayed(), self.weigher)), context)

    def _updates(self, step: int) -> Iterator[Update]:
        drawn = {number: batches.rows(step) for number, batches in self._batches.items()}
        x = torch.cat([self._batches[number].inputs(rows) for number, rows in drawn.items()])
        size = len(x) // len(drawn)
        spans = {number: slice(place * size, (place + 1) * size) for place, number in enumerate(drawn)}
        rows = {subtask: spans[number] for subtask, (number, _) in enumerate(self._labels)}
        features = self.features(self.preprocess(x), rows)
        losses = [
            mean_over_ranks(head.losses(head(each), labels[drawn[number]]).mean())
            for head, each, (number, labels) in zip(self.heads, features, self._labels, strict=True)
        ]
        yield Update(self.weigher.combine(losses, self._weights))

    def predict(self, subtask: int, x: np.ndarray) -> np.ndarray:
        head = self.heads[subtask]

        def outputs(rows: Tensor) -> Tensor:
            return head(*self.features(self.preprocess(rows), {subtask: slice(None)}))

        return head.predictions(apply_to_rows(self, outputs, x))
