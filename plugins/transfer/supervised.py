import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench import Batches, Context, Domain, EncoderRepresentation, Param, Pretrainer, Pretraining, train_network

from .views import strong_view


class Supervised(EncoderRepresentation):
    """The backbone of the recipe's network, once that has learnt the source's labels."""

    def fit(self, data: Pretraining, context: Context) -> None:
        self.encoder = train_network(data.labelled, data.classes, None, context)


class SemiSupervised(Pretrainer):
    """The source's labels, and FixMatch's loss on the target's rows (Sohn et al. 2020).

    A changed view of a target image learns the source class that the plain image is confidently given. Unlike in the
    paper, the two domains have equally many rows in a batch, and the views are those of `simclr`.
    """

    supports_ddp = True

    threshold: float = Param(0.95, ge=0, le=1)
    weight: float = Param(1.0, search=(0.3, 1.0), ge=0)

    def rows(self) -> Domain:
        return self.data.labelled

    def build(self, context: Context) -> None:
        self.head = nn.Linear(self.encoder.feature_size, self.data.classes)
        self.targets = Batches(self.data.target, "target", context)

    def pretraining_loss(self, step: int) -> Tensor:
        rows, target = self.batches.rows(step), self.targets.inputs(self.targets.rows(step))
        x = torch.cat([self.batches.inputs(rows), target, strong_view(target, self.targets.generator)])
        source, plain, changed = self.head(self.encoder.encode(x)).float().chunk(3)
        consistency = pseudo_label_loss(plain, changed, self.threshold)
        return F.cross_entropy(source, self.batches.labels(rows)) + self.weight * consistency


def pseudo_label_loss(plain: Tensor, changed: Tensor, threshold: float) -> Tensor:
    """E [max q >= threshold] H(argmax q, p), for the plain image's q and the changed one's p."""
    confidence, labels = plain.detach().softmax(dim=1).max(dim=1)
    return ((confidence >= threshold) * F.cross_entropy(changed, labels, reduction="none")).mean()
