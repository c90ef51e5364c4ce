import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench import Context, Domain, Param, Pretrainer, mlp, whole_batch

from .views import strong_view


class SimCLR(Pretrainer):
    """Two views of an image must find each other among a batch's views (Chen et al. 2020).

    The views are affine and colour changes with a stray stroke, where the paper crops, flips and blurs. The
    backbone's dropout is off.
    """

    supports_ddp = True

    temperature: float = Param(0.5, search=(0.1, 0.2, 0.5), gt=0)

    def build(self, context: Context) -> None:
        self.projector = mlp(self.encoder.feature_size, 64, (256,))
        for layer in self.encoder.modules():
            if isinstance(layer, nn.Dropout):
                layer.eval()

    def groups(self, rows: Tensor) -> Tensor:
        """Views of one group attract each other."""
        return rows

    def pretraining_loss(self, step: int) -> Tensor:
        rows = self.batches.rows(step)
        views = strong_view(self.batches.inputs(rows).repeat(2, 1, 1, 1), self.batches.generator)
        projections, groups = self.projector(self.encoder.encode(views)), self.groups(rows).repeat(2)
        return contrastive_loss(whole_batch(projections), whole_batch(groups), self.temperature)


class SupCon(SimCLR):
    """As SimCLR on the source, where all views of one class attract each other (Khosla et al. 2020)."""

    temperature = 0.1

    def rows(self) -> Domain:
        return self.data.labelled

    def groups(self, rows: Tensor) -> Tensor:
        return self.batches.labels(rows)


def contrastive_loss(projections: Tensor, groups: Tensor, temperature: float) -> Tensor:
    """-E_i E_{p in i's group, p != i} log softmax_{a != i}(cos(z_i, z_a) / temperature)[p]."""
    with torch.autocast(projections.device.type, enabled=False):
        z, itself = F.normalize(projections.float()), torch.eye(len(groups), dtype=torch.bool, device=groups.device)
        log_p = (z @ z.T / temperature).masked_fill(itself, -torch.inf).log_softmax(dim=1)
    positive = (groups[:, None] == groups) & ~itself
    return -(log_p.masked_fill(~positive, 0).sum(dim=1) / positive.sum(dim=1)).mean()
