import torch
from torch import Tensor

from dabench import Batches, Param, SequentialLearner, frozen


class LwF(SequentialLearner):
    """Learning without forgetting (Li and Hoiem 2017): on the new rows, keep the last model's soft predictions.

    As in van de Ven and Tolias (2019), the t-th experience has the share 1 / t of the loss, and new classes that
    compete with old ones have the target 0. `weight` scales the rest. There is no warm-up of the new outputs.
    """

    supports_ddp = True

    weight: float = Param(0.6, search=(0.3, 0.6, 1.0), ge=0)
    temperature: float = Param(2.0, gt=0)

    def loss(self, x: Tensor, labels: Tensor) -> Tensor:
        logits = self.network(x).float()
        if not self.number:
            return self.task_loss(logits, labels)
        old, share = self.teacher(x).float(), 1 / (self.number + 1)
        heads = zip(self.old_heads, self.rivals[self.old_heads.byte().argmax(dim=1)], strict=True)
        kept = torch.stack([distillation(logits, old, *head, self.temperature) for head in heads]).mean()
        return share * self.task_loss(logits, labels) + self.weight * (1 - share) * kept

    def consolidate(self, batches: Batches) -> None:
        self.teacher, self.old_heads = frozen(self.network), self.rivals[self.rivals.any(dim=1)].unique(dim=0)


def distillation(logits: Tensor, old_logits: Tensor, old: Tensor, now: Tensor, temperature: float) -> Tensor:
    """T^2 H(softmax(old / T), softmax(new / T)), each among the outputs that were or are now in a head."""
    targets = (old_logits / temperature).masked_fill(~old, -torch.inf).softmax(dim=1)
    log_p = (logits / temperature).masked_fill(~now, -torch.inf).log_softmax(dim=1).masked_fill(~old, 0)
    return -(temperature**2) * (targets * log_p).sum(dim=1).mean()
