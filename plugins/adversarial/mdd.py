import torch
from torch import Tensor
from torch.nn import functional as F

from dabench import DeepAdapter, Encoded, Param, mlp, reverse_gradient, warmup


class MDD(DeepAdapter):
    """Margin disparity discrepancy (Zhang et al. 2019).

    An auxiliary head f' learns to agree with the main head f on the source and to disagree with it on the
    target. The backbone gets its gradient reversed. Unlike in the paper, where both heads have one
    architecture, f is the recipe's linear head and f' has two hidden layers.
    """

    replayable = True

    weight: float = Param(0.07, search=(0.03, 0.07, 0.15), ge=0)
    margin: float = Param(4.0, search=(2.0, 4.0), gt=0)
    """The paper's gamma, the exponential of its margin rho."""

    def build(self) -> None:
        self.auxiliary = mlp(self.feature_size, self.output_size)

    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor:
        features = torch.cat([source.features, target.features])
        logits = self.auxiliary(reverse_gradient(features, self.weight * warmup(self.progress)))
        on_source, on_target = logits.float().split([len(source.features), len(target.features)])
        agreement = F.cross_entropy(on_source, source.outputs.argmax(dim=1))
        return self.margin * agreement + disagreement_losses(on_target, target.outputs.argmax(dim=1)).mean()


def disagreement_losses(logits: Tensor, classes: Tensor) -> Tensor:
    """-log(1 - softmax(logits)[class]) for each row, as a difference of log-sums so that it stays finite."""
    others = logits.scatter(1, classes[:, None], -torch.inf)
    return logits.logsumexp(dim=1) - others.logsumexp(dim=1)
