"""The base class of methods that train the recipe's network on labels and on the teacher's outputs."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator

import numpy as np
from torch import Tensor

from dabench.context import Context
from dabench.params import Param
from dabench.tracks.distillation.method import Student, Teaching
from dabench.training.batches import Batches, on_device
from dabench.training.distributed import whole_batch
from dabench.training.layers import count_parameters
from dabench.training.module import NeuralModule
from dabench.training.network import Network
from dabench.training.stage import Stage, Update


class Distiller(Student, NeuralModule):
    """Descends on (1 - imitation) task loss + imitation `imitation_loss`, from the baseline's initial weights."""

    imitation: float = Param(0.9, ge=0, le=1)

    def build(self) -> None:
        """Create the method's own layers."""

    @abstractmethod
    def imitation_loss(self, student: Tensor, teacher: Tensor, labels: Tensor) -> Tensor:
        """From both networks' logits for one batch."""

    @property
    def supports_ddp(self) -> bool:
        return (type(self).stages, type(self).distil) == (Distiller.stages, Distiller.distil)

    def stages(self) -> Iterable[Stage]:
        yield Stage(self.distil, {self.network: 1.0})

    def fit(self, teaching: Teaching, context: Context) -> None:
        self.network = Network(teaching.data, teaching.classes, context)
        self.parameter_count = count_parameters(self.network)
        self.batches = Batches(teaching.data, "source", context)
        self.taught = {kind: on_device(values, context.device) for kind, values in teaching.outputs.items()}
        self.build()
        self.to(context.device)
        for stage in self.stages():
            self.optimise(stage, context)
            self.batches.restart()

    def distil(self, step: int) -> Iterator[Update]:
        rows = self.batches.rows(step)
        logits, labels = self.network(self.batches.inputs(rows)).float(), self.batches.labels(rows)
        soft = self.imitation_loss(*map(whole_batch, (logits, self.taught["logits"][rows], labels)))
        yield Update((1 - self.imitation) * self.network.losses(logits, labels).mean() + self.imitation * soft)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.network.predict(x)
