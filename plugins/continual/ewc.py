import torch
from torch import Tensor
from torch.func import functional_call, grad, vmap

from dabench import Batches, Network, Param, SequentialLearner

ROWS_AT_ONCE = 16


class EWC(SequentialLearner):
    """Elastic weight consolidation (Kirkpatrick et al. 2017).

        loss + weight / 2 sum_t sum_i F_ti (w_i - w*_ti)^2

    The sum over earlier experiences t is kept as the one quadratic that it equals, so its memory does not grow.
    """

    weight: float = Param(1e3, search=(1e2, 1e3, 1e4), ge=0)
    rows: int = Param(512, ge=1)
    """For each estimate of the Fisher information."""

    def build(self) -> None:
        self.stiffness = [torch.zeros_like(weight) for weight in self.network.parameters()]
        self.anchors = [torch.zeros_like(weight) for weight in self.network.parameters()]

    def loss(self, x: Tensor, labels: Tensor) -> Tensor:
        springs = zip(self.stiffness, self.network.parameters(), self.anchors, strict=True)
        energy = sum((f * (w - anchor).square()).sum() for f, w, anchor in springs) if self.number else 0
        return super().loss(x, labels) + self.weight / 2 * energy

    def consolidate(self, batches: Batches) -> None:
        information = fisher(self.network, batches.inputs(batches.sample(self.rows)), self.outputs[-1])
        for total, new, anchor, weight in zip(
            self.stiffness, information, self.anchors, self.network.parameters(), strict=True
        ):
            total += new
            anchor.lerp_(weight.detach(), (new / total).nan_to_num())


def fisher(network: Network, x: Tensor, outputs: Tensor) -> list[Tensor]:
    """The diagonal of E_x E_{y ~ p(y | x)} (d log p(y | x) / dw)^2.

    With a draw of signs s, sum_y s_y sqrt(p_y) d log p_y has that square on average, and needs one pass for all y.
    """
    weights = {name: weight.detach() for name, weight in network.eval().named_parameters()}

    def projected(weights: dict[str, Tensor], row: Tensor, signs: Tensor) -> Tensor:
        log_p = functional_call(network, weights, row[None])[0].index_select(0, columns).log_softmax(dim=0)
        return (signs * (log_p.detach() / 2).exp() * log_p).sum()

    columns, sums = outputs.nonzero()[:, 0], [torch.zeros_like(weight) for weight in weights.values()]
    for rows in x.split(ROWS_AT_ONCE):
        signs = 2 * torch.randint(2, (len(rows), len(columns)), device=x.device) - 1
        for total, each in zip(sums, vmap(grad(projected), (None, 0, 0))(weights, rows, signs).values(), strict=True):
            total += each.square().sum(dim=0)
    return [total / len(x) for total in sums]
