from torch import Tensor

from dabench import DeepAdapter, Encoded, Param, certainty, warmup


class MCC(DeepAdapter):
    """Minimum class confusion (Jin et al. 2020). Unlike in the paper, the term is warmed up."""

    weight: float = Param(1.0, search=(0.3, 1.0, 3.0), ge=0)
    temperature: float = Param(2.5, gt=0)

    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor:
        return self.weight * warmup(self.progress) * class_confusion(target.outputs.float() / self.temperature)


def class_confusion(logits: Tensor) -> Tensor:
    """The mean off-diagonal share of each row of P' W P, where W weights the rows of P by their certainty."""
    p = logits.softmax(dim=1)
    confusion = (p.T * certainty(logits)) @ p
    return 1 - (confusion.diag() / confusion.sum(dim=1).clamp(min=1e-12)).mean()
