"""BatchNorm for weights that differ from episode to episode, where running averages would fit none of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn


class EpisodeNorm(nn.Module):
    """Normalises all rows by the statistics of the first `reference_rows`, or of all if that is None."""

    reference_rows: int | None = None

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(torch.ones(channels)), nn.Parameter(torch.zeros(channels))

    def forward(self, x: Tensor) -> Tensor:
        x = x.to(self.weight.dtype)  # statistics need more digits than bf16 has
        reference, axes, shape = x[: self.reference_rows], (0, *range(2, x.ndim)), (-1, *[1] * (x.ndim - 2))
        mean = reference.mean(axes, keepdim=True)
        scale = self.weight.view(shape) * ((reference - mean).square().mean(axes, keepdim=True) + 1e-5).rsqrt()
        return x * scale + (self.bias.view(shape) - mean * scale)


@contextmanager
def statistics_of_first(rows: int, norms: Sequence[EpisodeNorm]) -> Iterator[None]:
    for norm in norms:
        norm.reference_rows = rows
    yield
    for norm in norms:
        norm.reference_rows = None


def replace_batch_norm(layers: nn.Module) -> list[EpisodeNorm]:
    """Returns the new layers."""
    for owner in list(layers.modules()):
        for name, layer in owner.named_children():
            if isinstance(layer, nn.modules.batchnorm._BatchNorm):
                setattr(owner, name, EpisodeNorm(layer.num_features))
    return [layer for layer in layers.modules() if isinstance(layer, EpisodeNorm)]
