import torch
from torch import Tensor

from dabench import Batches, Param, SequentialLearner


class Replay(SequentialLearner):
    """Rehearsal (Robins 1995): each batch is joined by as many stored rows. Each experience has an equal share."""

    memory: int = Param(2000, ge=1)
    """Rows."""

    def build(self) -> None:
        self.stored: list[Tensor] = []

    def loss(self, x: Tensor, labels: Tensor) -> Tensor:
        if self.stored:
            rows, their_labels, _ = self.stored
            drawn = torch.randint(len(rows), (len(x),), device=x.device)
            x, labels = torch.cat([x, self.augmented(rows[drawn])]), torch.cat([labels, their_labels[drawn]])
        return super().loss(x, labels)

    def consolidate(self, batches: Batches) -> None:
        share = max(1, self.memory // (self.number + 1))
        rows = batches.sample(share)
        new = [batches.plain(rows), batches.labels(rows), torch.arange(len(rows), device=rows.device)]
        if self.stored:
            kept = self.stored[-1] < share  # each row's place within its experience
            new = [torch.cat([old[kept], each]) for old, each in zip(self.stored, new, strict=True)]
        self.stored = new
