from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench import Param, Stage, StagedAdapter, Update, domain_loss, frozen, mean_over_ranks, mlp

from ..adversarial.adda import CRITIC_LR, inverted_label_loss
from .networks import GAN_ROWS, discriminator, stretched
from .sheet import COLUMNS, sheet
from .translator import Translator

GENERATOR_LR, DISCRIMINATOR_LR = 0.1, 0.2
FEATURE_PARAMS = ("feature_level", "feature_steps", "feature_lr", "gate")
# Batches over which the critic's accuracy is averaged, and the target's class shares are estimated.
GATE_BATCHES, SHARE_BATCHES = 20, 50


class CyCADA(StagedAdapter):
    """Cycle-consistent adversarial domain adaptation (Hoffman et al. 2018).

    1. Two generators translate between the domains, under least-squares GAN, cycle and semantic losses.
    2. The task model learns from translated source images.
    3. A copy of it learns to give target images the logits that it gives translated ones, against a critic.

    Unlike in the paper, the generators warp and shade an image and do not paint it anew, and the task model starts
    as the source model. The critic weights the source's classes by their predicted shares of the target, or it would
    force the source's shares on the target.
    """

    starts_from_source = supports_ddp = True
    batch_norm, test_statistics = "separate", "target"

    pixel_level: bool = Param(True)
    cycle: float = Param(1.0, ge=0)
    semantic: float = Param(0.3, ge=0)
    pixel_steps: float = Param(0.3, gt=0, le=10)
    task_steps: float = Param(0.3, gt=0, le=10)
    feature_level: bool = Param(True)
    feature_steps: float = Param(0.4, gt=0, le=10)
    feature_lr: float = Param(0.03, search=(0.01, 0.03, 0.1), ge=0)
    gate: float = Param(0.55, ge=0, le=1)
    """The copy learns only while the critic's recent accuracy is above this. The paper has 0.6."""

    def build(self) -> None:
        shape = self.source_batches.x.shape[1:]
        self.source_model, self.critic = frozen(self.network), mlp(self.output_size, 1)
        self.generators = nn.ModuleList([Translator(shape), Translator(shape)])
        self.discriminators = nn.ModuleList([discriminator(shape), discriminator(shape)])

    def stages(self) -> Iterator[Stage]:
        if self.pixel_level:
            players = {self.generators: GENERATOR_LR, self.discriminators: DISCRIMINATOR_LR}
            yield Stage(self.translate, players, steps=self.pixel_steps, shared_across=("task_steps", *FEATURE_PARAMS))
            self.draw_sheet()
            yield Stage(self.learn_task, {self.network: 1.0}, steps=self.task_steps, shared_across=FEATURE_PARAMS)
        if self.feature_level:
            self.task_model, self.accuracy = frozen(self.network).train(), 0.5
            self.class_weights = self.share_ratios()
            rivals = {self.critic: CRITIC_LR, self.network.backbone: self.feature_lr}
            yield Stage(self.align, rivals, steps=self.feature_steps)

    def translate(self, step: int) -> Iterator[Update]:
        batch = self.batch(step, GAN_ROWS)
        source, target = stretched(batch.source), stretched(batch.target)
        (to_target, to_source), (target_judge, source_judge) = self.generators, self.discriminators
        fake_target, fake_source = to_target(source), to_source(target)

        loss = least_squares(target_judge(fake_target), 1) + least_squares(source_judge(fake_source), 1)
        if self.cycle:
            cycle = F.l1_loss(to_source(fake_target), source) + F.l1_loss(to_target(fake_source), target)
            loss = loss + self.cycle * cycle
        if self.semantic:
            before, after = torch.cat([source, target]), torch.cat([fake_target, fake_source])
            loss = loss + 2 * self.semantic * semantic_loss(self.source_model, before, after)
        yield Update(loss, self.generators)
        loss = judge_loss(target_judge, target, fake_target) + judge_loss(source_judge, source, fake_source)
        yield Update(loss, self.discriminators)

    def learn_task(self, step: int) -> Iterator[Update]:
        batch = self.batch(step)
        yield Update(self.task_loss(self.network(self.translated(batch.source)), batch.labels))

    def align(self, step: int) -> Iterator[Update]:
        batch = self.batch(step)
        source, target = self.task_model(self.translated(batch.source)), self.network(batch.target)
        weights = self.class_weights[batch.labels] / mean_over_ranks(self.class_weights[batch.labels].mean())
        yield Update(domain_loss(self.critic, source, target.detach(), reverse=0, source_weights=weights), self.critic)
        self.accuracy += (critic_accuracy(self.critic, source, target, weights) - self.accuracy) / GATE_BATCHES
        if self.accuracy > self.gate:
            yield Update(inverted_label_loss(self.critic, target), self.network.backbone)

    @torch.no_grad()
    def share_ratios(self) -> Tensor:
        """Each class's predicted rows in the target over its rows in the source, with one more of each."""
        batches = [self.batch(step) for step in range(SHARE_BATCHES)]
        predicted = torch.cat([self.task_model(batch.target).argmax(dim=1) for batch in batches])
        labels = torch.cat([batch.labels for batch in batches])
        return (predicted.bincount(minlength=self.output_size) + 1) / (labels.bincount(minlength=self.output_size) + 1)

    @torch.no_grad()
    def translated(self, source: Tensor) -> Tensor:
        return self.generators[0](source) if self.pixel_level else source

    @torch.no_grad()
    def draw_sheet(self) -> None:
        """Source, translated and reconstructed images, and then the same for the target."""
        (source, _, target), (to_target, to_source) = self.batch(0, COLUMNS), self.generators
        there, back = to_target(source), to_source(target)
        self.sheet = sheet(source, there, to_source(there), target, back, to_target(back))


def least_squares(scores: Tensor, wanted: float) -> Tensor:
    return (scores.float() - wanted).square().mean()


def judge_loss(judge: nn.Module, real: Tensor, fake: Tensor) -> Tensor:
    """E (D(real) - 1)^2 + E D(fake)^2."""
    on_real, on_fake = judge(torch.cat([real, fake.detach()])).split([len(real), len(fake)])
    return least_squares(on_real, 1) + least_squares(on_fake, 0)


def semantic_loss(model: nn.Module, before: Tensor, after: Tensor) -> Tensor:
    """The model must give a translated image the class that it gave the original."""
    return F.cross_entropy(model(after), model(before).argmax(dim=1))


@torch.no_grad()
def critic_accuracy(critic: nn.Module, source: Tensor, target: Tensor, source_weights: Tensor) -> float:
    right = ((critic(source).flatten() > 0) * source_weights).mean() + (critic(target) < 0).float().mean()
    return float(mean_over_ranks(right)) / 2
