from collections.abc import Iterator
from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench import Network, Param, Stage, Update

from ..adversarial.dann import DANN
from ..adversarial.mdd import disagreement_losses

WARM_UP = 0.5
FIRST_TEMPERATURE = 5.0


class FixBi(DANN):
    """Fixed-ratio mixup with bidirectional matching (Na et al. 2021).

    Two copies of a DANN model learn from mixtures of source and target rows, one mostly source and one mostly
    target. Each unlearns its unsure predictions. After a warm-up, each also learns the other's sure ones, and they
    agree on even mixtures. Their predictions are averaged.

    A mixture's target label is the copy's own current prediction. Inputs are standardised before they are mixed.
    """

    dann_steps: float = Param(0.5, gt=0, le=10)
    steps: float = Param(0.15, gt=0, le=10)
    lr: float = Param(0.1, search=(0.03, 0.1, 0.3), ge=0)
    ratio: float = Param(0.7, ge=0.5, le=1)
    """The source's share of the first copy's mixtures, and the target's share of the second's."""

    def build(self) -> None:
        super().build()
        self.partners = nn.ModuleList()

    def predictors(self) -> list[Network]:
        return [self.network, *self.partners]

    def stages(self) -> Iterator[Stage]:
        yield Stage(self.joint_update, {self: 1.0}, steps=self.dann_steps, shared_across=("steps", "lr", "ratio"))
        self.partners.append(deepcopy(self.network))
        self.log_temperatures = nn.ParameterList(torch.tensor(FIRST_TEMPERATURE).log() for _ in range(2))
        players = dict.fromkeys([*self.predictors(), self.log_temperatures], self.lr)
        yield Stage(self.bridge, players, steps=self.steps)

    def bridge(self, step: int) -> Iterator[Update]:
        batch, ratios, warm = self.batch(step), (self.ratio, 1 - self.ratio), self.progress >= WARM_UP
        source, target = (self.network.preprocess(x) for x in (batch.source, batch.target))
        outputs = []
        for network, ratio in zip(self.predictors(), ratios, strict=True):
            mixes = [torch.lerp(target, source, share) for share in (0.0, ratio, 0.5)[: 2 + warm]]
            outputs.append(network.head(network.backbone(torch.cat(mixes))).float().chunk(len(mixes)))
        losses = []
        for own, peer, ratio, log_t in zip(outputs, outputs[::-1], ratios, self.log_temperatures, strict=True):
            guesses = own[0].argmax(dim=1)
            losses.append(ratio * self.task_loss(own[1], batch.labels) + (1 - ratio) * self.task_loss(own[1], guesses))
            losses.append(self_penalty(own[0], log_t.exp()) + warm * matching_loss(own[0], peer[0]))
        if warm:
            losses.append(F.mse_loss(*(own[2].softmax(dim=1) for own in outputs)))
        yield Update(torch.stack(losses).sum())


def is_confident(logits: Tensor) -> Tensor:
    """Whether a row's top probability is above the batch's mean less two standard deviations."""
    confidence = logits.detach().softmax(dim=1).amax(dim=1)
    return confidence > confidence.mean() - 2 * confidence.std()


def matching_loss(logits: Tensor, peer: Tensor) -> Tensor:
    """-E[peer is confident] log p(the peer's class)."""
    return (is_confident(peer) * F.cross_entropy(logits, peer.argmax(dim=1), reduction="none")).mean()


def self_penalty(logits: Tensor, temperature: Tensor) -> Tensor:
    """-E[not confident] log(1 - p(its own top class))."""
    return (~is_confident(logits) * disagreement_losses(logits / temperature, logits.argmax(dim=1))).mean()
