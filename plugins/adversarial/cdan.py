from torch import Tensor

from dabench import DeepAdapter, Encoded, Param, certainty, domain_loss, mlp, warmup


class CDAN(DeepAdapter):
    """Conditional adversarial adaptation with entropy conditioning, CDAN+E (Long et al. 2018).

    The critic sees features and predictions together, and confident rows count more. As in the authors' code,
    no gradient flows through the predictions. The product is never replaced by the paper's random projection.
    """

    weight: float = Param(0.08, search=(0.04, 0.08, 0.2), ge=0)

    def build(self) -> None:
        self.critic = mlp(self.feature_size * self.output_size, 1)

    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor:
        return domain_loss(
            self.critic,
            multilinear(source),
            multilinear(target),
            reverse=self.weight * warmup(self.progress),
            source_weights=certainty(source.outputs),
            target_weights=certainty(target.outputs),
        )


def multilinear(rows: Encoded) -> Tensor:
    """The outer product of each row's class probabilities and features."""
    return (rows.outputs.detach().softmax(dim=1)[:, :, None] * rows.features[:, None]).flatten(1)
