import torch
from torch import Tensor

from dabench import DeepAdapter, Encoded, Param, certainty, domain_loss, mlp, warmup

REMEMBERED_BATCHES = 100


class CDAN(DeepAdapter):
    """Conditional adversarial adaptation with entropy conditioning, CDAN+E (Long et al. 2018).

    The critic sees features and predictions together, and confident rows count more. No gradient flows through the
    predictions, and the product is never replaced by the paper's random projection.

    A critic that sees predictions forces the source's class shares on the target. So unless `match_shares` is false,
    it weights the source's classes by their predicted shares of the target, which the paper does not.
    """

    weight: float = Param(0.2, search=(0.1, 0.2, 0.5), ge=0)
    match_shares: bool = Param(True)

    counts: Tensor

    def build(self) -> None:
        self.critic = mlp(self.feature_size * self.output_size, 1)
        self.register_buffer("counts", torch.ones(2, self.output_size))

    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor:
        weights = certainty(source.outputs) * (self.share_ratios(source, target) if self.match_shares else 1)
        return domain_loss(
            self.critic,
            multilinear(source),
            multilinear(target),
            reverse=self.weight * warmup(self.progress),
            source_weights=weights / weights.mean(),
            target_weights=certainty(target.outputs),
        )

    def share_ratios(self, source: Encoded, target: Encoded) -> Tensor:
        """For each source row: how often its predicted class was lately predicted in the target, over the source."""
        classes = [rows.outputs.argmax(dim=1) for rows in (source, target)]
        counts = torch.stack([each.bincount(minlength=self.output_size) for each in classes])
        self.counts.lerp_(counts.float(), 1 / REMEMBERED_BATCHES)
        return (self.counts[1] / self.counts[0]).clamp(min=1e-3)[classes[0]]


def multilinear(rows: Encoded) -> Tensor:
    """The outer product of each row's class probabilities and features."""
    return (rows.outputs.detach().softmax(dim=1)[:, :, None] * rows.features[:, None]).flatten(1)
