from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench import Param, Stage, StagedAdapter, Update, frozen

from ..adversarial.adda import inverted_label_loss
from .networks import CODE, GAN_ROWS, Coarsen, Decoder, stretched, summary
from .sheet import COLUMNS, sheet
from .translator import Translator

NOISE = 32
GENERATOR_LR, DISCRIMINATOR_LR, TASK_LR = 0.2, 0.2, 0.3
CONFIDENT = 0.6


class CoGAN(StagedAdapter):
    """Coupled generative adversarial networks (Liu and Tuzel 2016).

    Two generators share their first layers, and so draw one thing in both domains. Two discriminators share their
    last layers, which also classify the source. As in the authors' code, a pair's features there are pulled together.

    The paper predicts with the target's discriminator. Here the recipe's network does, as for every method: it
    learns from the source, and from generated target images under the labels that it gave their source twins.
    """

    starts_from_source = True
    batch_norm, test_statistics = "separate", "target"

    coupling: float = Param(0.1, ge=0)
    """The weight of a pair's feature distance."""
    weight: float = Param(1.0, search=(0.3, 1.0), ge=0)
    """Of the generated target images, for the recipe's network."""
    steps: float = Param(0.6, gt=0, le=10)
    task_steps: float = Param(0.15, gt=0, le=10)

    def build(self) -> None:
        shape = self.source_batches.x.shape[1:]
        self.source_model = frozen(self.network, batch_statistics=True)
        self.decoder, self.to_source = Decoder(NOISE, shape), Translator(shape)
        self.fronts, self.shared = nn.ModuleList([Coarsen(shape), Coarsen(shape)]), summary(shape)
        self.fronts[1].load_state_dict(self.fronts[0].state_dict())
        self.judge, self.classifier = nn.Linear(CODE, 1), nn.Linear(CODE, self.output_size)
        self.generators = nn.ModuleList([self.decoder, self.to_source])
        self.discriminators = nn.ModuleList([self.fronts, self.shared, self.judge, self.classifier])

    def stages(self) -> Iterator[Stage]:
        players = {self.generators: GENERATOR_LR, self.discriminators: DISCRIMINATOR_LR}
        yield Stage(self.play, players, steps=self.steps, shared_across=("weight", "task_steps"))
        self.sheet = sheet(*self.pairs(COLUMNS))
        yield Stage(self.learn_task, {self.network: TASK_LR}, steps=self.task_steps)

    def pairs(self, rows: int) -> Tensor:
        """Source images and their target twins. The source's generator has further layers of its own."""
        target = self.decoder(torch.randn(rows, NOISE, device=self.device))
        return torch.stack([self.to_source(target), target])

    def features(self, pairs: Tensor) -> Tensor:
        maps = torch.cat([front(images) for front, images in zip(self.fronts, pairs, strict=True)])
        return self.shared(maps).float().unflatten(0, (2, -1))

    def play(self, step: int) -> Iterator[Update]:
        batch = self.batch(step, GAN_ROWS)
        real, fake = stretched(torch.stack([batch.source, batch.target])), self.pairs(len(batch.labels))
        of_real, of_fake = self.features(torch.cat([real, fake.detach()], dim=1)).chunk(2, dim=1)
        loss = gan_loss(self.judge(of_real), self.judge(of_fake)) + self.coupling * F.mse_loss(*of_fake)
        yield Update(loss + self.task_loss(self.classifier(of_real[0]), batch.labels), self.discriminators)
        yield Update(inverted_label_loss(self.judge, self.features(fake)), self.generators)

    def learn_task(self, step: int) -> Iterator[Update]:
        batch = self.batch(step)
        with torch.no_grad():
            twins, generated = self.pairs(len(batch.labels))
            confidence, labels = self.source_model(twins).softmax(dim=1).max(dim=1)
        source, target = self.encode(batch.source, generated)
        on_generated = ((confidence > CONFIDENT) * self.network.losses(target.outputs, labels)).mean()
        yield Update(self.task_loss(source.outputs, batch.labels) + self.weight * on_generated)


def gan_loss(on_real: Tensor, on_fake: Tensor) -> Tensor:
    """-E log D(real) - E log(1 - D(fake)), from the logits of D."""
    return F.softplus(-on_real.float()).mean() + F.softplus(on_fake.float()).mean()
