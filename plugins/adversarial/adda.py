from collections.abc import Iterator

from torch import Tensor, nn
from torch.nn import functional as F

from dabench import Param, Stage, StagedAdapter, Update, domain_loss, frozen, mlp

CRITIC_LR = 0.3


class ADDA(StagedAdapter):
    """Adversarial discriminative adaptation (Tzeng et al. 2017).

    A copy of the source model's backbone learns to give target rows features that a critic takes for the source's.
    The source's backbone and the head stay fixed. Both backbones keep their dropout, or it would give them away.
    """

    starts_from_source = supports_ddp = True
    batch_norm, test_statistics = "separate", "target"

    steps: float = Param(0.4, gt=0, le=10)
    lr: float = Param(0.03, search=(0.01, 0.03, 0.1), ge=0)

    def build(self) -> None:
        self.source_model, self.critic = frozen(self.network).train(), mlp(self.feature_size, 1)

    def stages(self) -> Iterator[Stage]:
        yield Stage(self.play, {self.critic: CRITIC_LR, self.network.backbone: self.lr}, steps=self.steps)

    def play(self, step: int) -> Iterator[Update]:
        batch = self.batch(step)
        source, target = self.source_model.encode(batch.source), self.network.encode(batch.target)
        yield Update(domain_loss(self.critic, source, target.detach(), reverse=0), self.critic)
        yield Update(inverted_label_loss(self.critic, target), self.network.backbone)


def inverted_label_loss(critic: nn.Module, target: Tensor) -> Tensor:
    """-E_target log D(f), which keeps its gradient where the critic is sure."""
    return F.softplus(-critic(target).float()).mean()
