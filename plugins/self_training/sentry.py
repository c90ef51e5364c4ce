from collections.abc import Iterator

import torch
from torch import Tensor

from dabench import Param, Stage, StagedAdapter, Update, entropy

from .views import random_view

COMMITTEE = 3
REMEMBERED_LABELS = 256
# Rows are drawn from so many of the coming batches, whose labels are guessed anew each time.
BATCHES_A_DRAW = 25


class SENTRY(StagedAdapter):
    """Selective entropy optimisation via committee consistency (Prabhu et al. 2021).

    Three views of each target image vote. Where most agree with its prediction, a view's entropy is lowered, and
    elsewhere it is raised. Classes are sampled evenly: the source's by label, and the target's by prediction.

    The views are affine changes with a stray stroke, where the paper uses RandAugment. The predictions for sampling
    are renewed every 25 steps, and not once an epoch. The head is the recipe's, without normalised features.
    """

    starts_from_source = True
    batch_norm, test_statistics = "separate", "target"

    weight: float = Param(1.0, search=(0.3, 1.0), ge=0)
    diversity: float = Param(0.1, ge=0)
    strokes: bool = Param(True)
    steps: float = Param(0.2, gt=0, le=10)
    lr: float = Param(0.2, ge=0)

    def stages(self) -> Iterator[Stage]:
        self.recent = torch.arange(0, device=self.device)
        yield Stage(self.self_train, {self.network: self.lr}, steps=self.steps)

    @torch.no_grad()
    def draw(self, first: int) -> Tensor:
        sources, targets = self.source_batches, self.target_batches
        steps = range(first, first + BATCHES_A_DRAW)
        source, target = (torch.stack([each.rows(step) for step in steps]) for each in (sources, targets))
        guesses = torch.cat([self.network(targets.inputs(rows)).argmax(dim=1) for rows in target])
        return torch.stack([balanced(source, sources.labels(source.flatten())), balanced(target, guesses)], dim=1)

    def self_train(self, step: int) -> Iterator[Update]:
        sources, targets = self.source_batches, self.target_batches
        if step % BATCHES_A_DRAW == 0:
            self.coming = self.draw(step)
        source_rows, rows = self.coming[step % BATCHES_A_DRAW]
        images = targets.inputs(rows)
        views = random_view(targets.x[rows.repeat(COMMITTEE)], targets.generator, self.strokes)
        with torch.no_grad():
            votes = self.network(torch.cat([images, views])).argmax(dim=1).view(1 + COMMITTEE, -1)
        self.recent = torch.cat([self.recent, votes[0]])[-REMEMBERED_LABELS:]
        consistent, member = committee_verdict(votes[1:] == votes[0])
        chosen = views[member * len(rows) + torch.arange(len(rows), device=self.device)]
        source, target = self.encode(sources.inputs(source_rows), torch.cat([images, chosen]))
        on_images, on_chosen = target.outputs.chunk(2)
        selective = (torch.where(consistent, 1, -1) * entropy(on_chosen)).mean()
        loss = self.weight * selective + self.diversity * information_entropy_loss(on_images, self.recent)
        yield Update(self.task_loss(source.outputs, sources.labels(source_rows)) + loss)


def committee_verdict(agrees: Tensor) -> tuple[Tensor, Tensor]:
    """For members x rows: whether most members agree with each row's prediction, and the last one in the majority."""
    consistent = 2 * agrees.sum(dim=0) > len(agrees)
    numbers = torch.arange(len(agrees), device=agrees.device)[:, None]
    return consistent, ((agrees == consistent) * numbers).amax(dim=0)


def information_entropy_loss(logits: Tensor, recent_labels: Tensor) -> Tensor:
    """E sum_k p_k log q_k, where q is the distribution of recent predictions, with one more of each class."""
    counts = recent_labels.bincount(minlength=logits.shape[1]) + 1
    return (logits.float().softmax(dim=1) * (counts / counts.sum()).log()).sum(dim=1).mean()


def balanced(rows: Tensor, labels: Tensor) -> Tensor:
    """`rows`, drawn again with replacement so that each label is equally likely."""
    return rows.take(torch.multinomial(1 / labels.bincount()[labels], len(labels), replacement=True)).view_as(rows)
