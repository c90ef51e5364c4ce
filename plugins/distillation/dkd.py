import torch
from torch import Tensor

from dabench import Distiller, Param

from .hinton import divergence


def decoupled(logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """The logits of 'the true class or another', and those among the others."""
    places = torch.arange(logits.shape[1] - 1, device=logits.device)
    others = logits.gather(1, places + (places >= labels[:, None]))
    return torch.cat([logits.gather(1, labels[:, None]), others.logsumexp(dim=1, keepdim=True)], dim=1), others


class DKD(Distiller):
    """Decoupled distillation (Zhao et al. 2022): T^2 (alpha TCKD + beta NCKD).

    Hinton's loss is the same with beta = 1 - p_teacher(true class), which a confident teacher brings near 0. The term
    has no warm-up of its own, since the recipe's learning rate has one.
    """

    imitation = 0.5
    temperature: float = Param(2.0, search=(1.0, 2.0, 4.0), gt=0)
    alpha: float = Param(1.0, ge=0)
    beta: float = Param(2.0, search=(1.0, 2.0, 8.0), ge=0)

    def imitation_loss(self, student: Tensor, teacher: Tensor, labels: Tensor) -> Tensor:
        ours, theirs = (decoupled(logits / self.temperature, labels) for logits in (student, teacher))
        target_class, other_classes = map(divergence, ours, theirs)
        return self.temperature**2 * (self.alpha * target_class + self.beta * other_classes)
