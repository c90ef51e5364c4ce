"""The base class of methods that train the recipe's network on one experience after another."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from dabench.context import Context
from dabench.tracks.continual.method import ContinualLearner
from dabench.tracks.continual.task import Experience
from dabench.training.batches import Batches, on_device
from dabench.training.module import NeuralModule
from dabench.training.network import Network
from dabench.training.stage import Stage, Update


class SequentialLearner(ContinualLearner, NeuralModule):
    """Each experience gets the recipe's steps, a new optimiser, and `loss`."""

    network: Network
    number: int
    """Of the experience, from 0."""
    outputs: list[Tensor]
    """For each experience so far: which outputs may be its answer."""
    rivals: Tensor
    """Outputs x outputs: those that compete with each, as a label."""

    def build(self) -> None:
        """Create the method's own state."""

    def loss(self, x: Tensor, labels: Tensor) -> Tensor:
        return self.task_loss(self.network(x), labels)

    def consolidate(self, batches: Batches) -> None:
        """Keep what is needed of an experience that has just been learnt."""

    def steps_for(self, experience: Experience) -> float:
        """As a fraction of the recipe's."""
        return 1.0

    def augmented(self, x: Tensor) -> Tensor:
        """Stored rows as the recipe would change them."""
        return self._batches.augmented(x)

    def task_loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        """The recipe's cross-entropy, among the outputs that compete with each row's label."""
        rivals, smoothing = self.rivals[labels], self.network.head.label_smoothing
        log_p = logits.float().masked_fill(~rivals, -torch.inf).log_softmax(dim=1)
        even = -log_p.masked_fill(~rivals, 0).sum(dim=1) / rivals.sum(dim=1)
        return (1 - smoothing) * F.nll_loss(log_p, labels) + smoothing * even.mean()

    def learn(self, experience: Experience, context: Context) -> None:
        outputs, self.number = on_device(experience.outputs, context.device), experience.number
        if not self.number:
            self.network = Network(experience.data, len(outputs), context).to(context.device)
            self.outputs, self.rivals = [], outputs.new_zeros(len(outputs), len(outputs))
            self.build()
        self.outputs.append(outputs)
        self.rivals[outputs] = outputs
        self._batches = Batches(experience.data, f"experience {self.number}", context)
        self.optimise(Stage(self._updates, {self.network.train(): 1.0}, steps=self.steps_for(experience)), context)
        context.seed_global_generators(f"after experience {self.number}")
        self.consolidate(self._batches)
        del self._batches

    def _updates(self, step: int) -> Iterator[Update]:
        rows = self._batches.rows(step)
        yield Update(self.loss(self._batches.inputs(rows), self._batches.labels(rows)))

    def predict(self, x: np.ndarray, number: int | None) -> np.ndarray:
        possible = self.outputs[-1 if number is None else number]
        return self.network.head.predictions(self.network.outputs(x).masked_fill(~possible, -torch.inf))
