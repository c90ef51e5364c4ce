import torch
from torch import Tensor


def pairwise_squares(first: Tensor, second: Tensor) -> Tensor:
    """|a - b|^2 for each pair of rows. Unlike a squared `cdist`, it takes no root, so it is smooth at 0."""
    with torch.autocast(first.device.type, enabled=False):  # bf16 would lose the small distances
        first, second = first.float(), second.float()
        return (first.square().sum(dim=1)[:, None] + second.square().sum(dim=1) - 2 * first @ second.T).clamp(min=0)
