from collections.abc import Iterator

import torch
from torch import Tensor

from dabench import Param, Stage, StagedAdapter, Update, frozen

from .views import random_view


class SelfEnsembling(StagedAdapter):
    """Self-ensembling (French et al. 2018).

    The teacher is a moving average of the student. The student learns the source, to predict what the teacher does
    on another view of each target image, and to use all classes evenly. The teacher predicts.

    Unlike in the paper, both start as the source model, and the teacher sees the plain image without dropout. Its
    logits are sharpened, which undoes the recipe's label smoothing. By default no confidence threshold applies.
    """

    starts_from_source = True
    batch_norm, test_statistics = "separate", "target"

    weight: float = Param(10.0, search=(3.0, 10.0), ge=0)
    balance: float = Param(0.1, ge=0)
    threshold: float = Param(0.0, ge=0, le=1)
    temperature: float = Param(0.5, gt=0)
    decay: float = Param(0.95, ge=0, lt=1)
    strokes: bool = Param(True)
    steps: float = Param(1.0, gt=0, le=10)

    def build(self) -> None:
        self.teacher = frozen(self.network, batch_statistics=True)

    def stages(self) -> Iterator[Stage]:
        yield Stage(self.self_train, {self.network: 1.0}, steps=self.steps)
        self.network = self.teacher

    def self_train(self, step: int) -> Iterator[Update]:
        batch, targets = self.batch(step), self.target_batches
        plain = targets.x[targets.rows(step)]
        source, view = self.encode(batch.source, random_view(plain, targets.generator, self.strokes))
        loss = ensembling_loss(view.outputs, self.teacher(plain) / self.temperature, self.threshold, self.balance)
        yield Update(self.task_loss(source.outputs, batch.labels) + self.weight * loss)
        with torch.no_grad():
            for average, weight in zip(self.teacher.parameters(), self.network.parameters(), strict=True):
                average.lerp_(weight, 1 - self.decay)


def ensembling_loss(student: Tensor, teacher: Tensor, threshold: float, balance: float) -> Tensor:
    """E[confident |p - q|^2] + balance E[confident] sum_k BCE(E p_k, 1 / K), for the student's p and teacher's q."""
    p, q = student.float().softmax(dim=1), teacher.float().softmax(dim=1)
    confident = (q.amax(dim=1) > threshold).float()
    shares, even = p.mean(dim=0).clamp(1e-6, 1 - 1e-6), 1 / p.shape[1]
    imbalance = -(even * shares.log() + (1 - even) * (1 - shares).log()).sum()
    return (confident * (p - q).square().sum(dim=1)).mean() + balance * confident.mean() * imbalance
