from torch import Tensor

from dabench import DeepAdapter, Encoded, Param, domain_loss, mlp, warmup


class DANN(DeepAdapter):
    """Domain-adversarial training (Ganin et al. 2016).

    A critic learns to tell the domains' features apart, and the backbone gets its gradient reversed.
    """

    replayable = True

    weight: float = Param(0.2, search=(0.1, 0.2, 0.5), ge=0)

    def build(self) -> None:
        self.critic = mlp(self.feature_size, 1)

    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor:
        strength = self.weight * warmup(self.progress)
        return domain_loss(self.critic, source.features, target.features, reverse=strength)
