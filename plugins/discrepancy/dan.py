import torch
from torch import Tensor

from dabench import DeepAdapter, Encoded, Param, warmup

from .distances import pairwise_squares

BANDWIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0)


class DAN(DeepAdapter):
    """Deep adaptation network (Long et al. 2015): multi-kernel MMD on the features and on the outputs.

    The kernels have equal weights, where the paper solves for them, and the estimate uses all pairs of a batch,
    where the paper's uses linearly many. The penalty is warmed up.
    """

    weight: float = Param(1.0, search=(0.3, 1.0, 3.0), ge=0)

    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor:
        gap = squared_mmd(source.features, target.features) + squared_mmd(source.outputs, target.outputs)
        return self.weight * warmup(self.progress) * gap


def squared_mmd(source: Tensor, target: Tensor) -> Tensor:
    """E k(s, s') + E k(t, t') - 2 E k(s, t) over distinct rows.

    k is the mean of Gaussian kernels whose widths are multiples of the mean squared distance.
    """
    rows, n, m = torch.cat([source, target]), len(source), len(target)
    squares = pairwise_squares(rows, rows)
    squares = squares / squares.detach().mean().clamp(min=1e-12)
    kernel = torch.stack([(-squares / width).exp() for width in BANDWIDTHS]).mean(dim=0)
    kernel = kernel - kernel.diag().diag()
    return kernel[:n, :n].sum() / (n * (n - 1)) + kernel[n:, n:].sum() / (m * (m - 1)) - 2 * kernel[:n, n:].mean()
