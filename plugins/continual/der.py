import torch
from torch import Tensor
from torch.nn import functional as F

from dabench import Param, SequentialLearner


class DER(SequentialLearner):
    """Dark experience replay (Buzzega et al. 2020): stored rows keep the logits that they had when they were stored.

        loss + alpha E |logits - stored logits|^2 + beta E loss(stored rows)

    A reservoir samples the stream of batches. With `beta` above 0 it is DER++, on one draw where the paper takes two.
    The rows are stored as the recipe augmented them.
    """

    memory: int = Param(2000, ge=1)
    alpha: float = Param(0.3, search=(0.1, 0.3, 1.0), ge=0)
    beta: float = Param(0.0, ge=0)

    def build(self) -> None:
        self.stored: list[Tensor] = []
        self.seen = 0

    def task_loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        """Among all outputs, as in the paper, so that a stored row's logits speak against later classes too."""
        return self.network.losses(logits, labels).mean()

    def loss(self, x: Tensor, labels: Tensor) -> Tensor:
        if not self.seen:
            self.remember(x, labels, logits := self.network(x).float())
            return self.task_loss(logits, labels)
        drawn = torch.randint(min(self.seen, self.memory), (len(x),), device=x.device)
        old_x, old_labels, old_logits = (each[drawn] for each in self.stored)
        logits, replayed = self.network(torch.cat([x, old_x])).float().chunk(2)
        self.remember(x, labels, logits)
        dark = self.alpha * F.mse_loss(replayed, old_logits) + self.beta * self.task_loss(replayed, old_labels)
        return self.task_loss(logits, labels) + dark

    @torch.no_grad()
    def remember(self, *batch: Tensor) -> None:
        self.stored = self.stored or [each.new_zeros(self.memory, *each.shape[1:]) for each in batch]
        places = reservoir_places(self.seen, len(batch[0]), self.memory)
        self.seen += len(places)
        last = {place: row for row, place in enumerate(places) if place < self.memory}
        for stored, new in zip(self.stored, batch, strict=True):
            stored[list(last)] = new[list(last.values())]


def reservoir_places(seen: int, rows: int, size: int) -> list[int]:
    """Vitter's algorithm R: where each coming row goes. From `size` on, it is dropped."""
    numbers = torch.arange(seen, seen + rows)
    return torch.where(numbers < size, numbers, (torch.rand(rows, dtype=torch.float64) * (numbers + 1)).long()).tolist()
