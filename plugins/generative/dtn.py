from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional as F

from dabench import Param, Stage, StagedAdapter, Update, frozen

from .networks import GAN_ROWS, Decoder, discriminator, stretched
from .sheet import COLUMNS, sheet

GAN_LR, TASK_LR = 0.07, 0.3
FROM_SOURCE, FROM_TARGET, REAL = range(3)


class DTN(StagedAdapter):
    """Domain transfer network (Taigman et al. 2017).

    G = g(f(x)) turns any image into a target image, where f is the source model's fixed backbone. G learns to fool a
    three-way discriminator, to keep a source image's features, and to leave a target image as it is.

    The source model then learns from transferred source images, where the paper finds their nearest neighbours.
    f normalises each batch by its own statistics. As in the paper's digit experiments, there is no smoothness term.
    """

    starts_from_source = supports_ddp = True
    test_statistics = "target"

    alpha: float = Param(30.0, search=(10.0, 30.0, 100.0), ge=0)
    """The weight of constant features."""
    beta: float = Param(50.0, ge=0)
    """The weight of unchanged target images."""
    steps: float = Param(0.3, gt=0, le=10)
    task_steps: float = Param(0.1, gt=0, le=10)

    def build(self) -> None:
        shape = self.source_batches.x.shape[1:]
        self.f = frozen(self.network, batch_statistics=True)
        self.g, self.discriminator = Decoder(self.feature_size, shape), discriminator(shape, 3)

    def stages(self) -> Iterator[Stage]:
        yield Stage(self.play, {self.g: GAN_LR, self.discriminator: GAN_LR}, steps=self.steps)
        source, _, target = self.batch(0, COLUMNS)
        self.sheet = sheet(source, self.transferred(source), target, self.transferred(target))
        yield Stage(self.learn_task, {self.network: TASK_LR}, steps=self.task_steps)

    def play(self, step: int) -> Iterator[Update]:
        batch = self.batch(step, GAN_ROWS)
        features, real = self.f.encode(batch.source), stretched(batch.target)
        fake = self.g(torch.cat([features, self.f.encode(batch.target)]))
        from_source, from_target = fake.chunk(2)
        fooling = ternary_loss(self.discriminator(fake), (REAL, REAL))
        constancy, identity = F.mse_loss(self.f.encode(from_source), features), F.mse_loss(from_target, real)
        yield Update(fooling + self.alpha * constancy + self.beta * identity, self.g)
        logits = self.discriminator(torch.cat([fake.detach(), real]))
        yield Update(ternary_loss(logits, (FROM_SOURCE, FROM_TARGET, REAL)), self.discriminator)

    def learn_task(self, step: int) -> Iterator[Update]:
        batch = self.batch(step)
        yield Update(self.task_loss(self.network(self.transferred(batch.source)), batch.labels))

    @torch.no_grad()
    def transferred(self, x: Tensor) -> Tensor:
        return self.g(self.f.encode(x))


def ternary_loss(logits: Tensor, kinds: tuple[int, ...]) -> Tensor:
    """The sum of -E log D_kind over equal parts of the rows, one for each of `kinds`."""
    parts = logits.float().log_softmax(dim=1).chunk(len(kinds))
    return -torch.stack([part[:, kind].mean() for part, kind in zip(parts, kinds, strict=True)]).sum()
