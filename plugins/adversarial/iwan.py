from collections.abc import Iterator

from torch import Tensor, nn

from dabench import Param, Stage, StagedAdapter, Update, domain_loss, entropy, frozen, mlp, warmup

from .adda import CRITIC_LR


class IWAN(StagedAdapter):
    """Importance-weighted adversarial nets (Zhang et al. 2018), for a target that has only some of the classes.

    The source model and the head stay fixed, and a copy of the backbone adapts. One critic only estimates how much
    each source row looks like the target. A second one plays against the backbone, on source rows with those weights.
    BatchNorm keeps the source's statistics, because fewer classes would skew the target's.
    """

    starts_from_source = True
    batch_norm = "frozen"

    weight: float = Param(0.3, search=(0.1, 0.3), ge=0)
    gamma: float = Param(0.1, ge=0)
    """The weight of the target's entropy."""
    steps: float = Param(0.3, gt=0, le=10)
    lr: float = Param(0.01, ge=0)
    """At 0.03 the backbone can carry the whole target into a class that it lacks."""

    def build(self) -> None:
        self.source_model = frozen(self.network)
        self.weigher, self.critic = mlp(self.feature_size, 1), mlp(self.feature_size, 1)
        for layer in self.network.modules():
            if isinstance(layer, nn.Dropout | nn.Dropout2d):
                layer.p = 0.0  # the source model has none, so it would give the target away

    def stages(self) -> Iterator[Stage]:
        players = {self.weigher: CRITIC_LR, self.critic: CRITIC_LR, self.network.backbone: self.lr}
        yield Stage(self.play, players, steps=self.steps)

    def play(self, step: int) -> Iterator[Update]:
        batch = self.batch(step)
        source, (target,) = self.source_model.encode(batch.source), self.encode(batch.target)
        yield Update(domain_loss(self.weigher, source, target.features.detach(), reverse=0), self.weigher)
        weights, strength = importance(self.weigher(source)), self.weight * warmup(self.progress)
        loss = domain_loss(self.critic, source, target.features, reverse=strength, source_weights=weights)
        yield Update(loss + self.gamma * entropy(target.outputs).mean(), self.critic, self.network.backbone)


def importance(logits: Tensor) -> Tensor:
    """1 - D(f), scaled to the mean 1. At the best critic it is p_target / (p_source + p_target)."""
    return nn.functional.logsigmoid(-logits.detach().float().flatten()).softmax(dim=0) * len(logits)
