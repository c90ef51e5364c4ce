from collections.abc import Mapping

import torch
from torch import Tensor, nn

from dabench import Param, SharedNetwork, output_shape


class Stitch(nn.Module):
    """For each channel, x~_s = sum_t alpha_st x_t."""

    def __init__(self, subtasks: int, shape: tuple[int, ...], own_share: float) -> None:
        super().__init__()
        alpha = torch.full((subtasks, subtasks), (1 - own_share) / (subtasks - 1)).fill_diagonal_(own_share)
        # One tensor for each output, so that a gradient weighting can tell which of them a subtask uses.
        self.alpha = nn.ParameterList(row[:, None].repeat(1, shape[0]) for row in alpha)
        self.shape = (subtasks, shape[0], *[1] * len(shape[1:]))

    def forward(self, columns: list[Tensor]) -> list[Tensor]:
        mixed = []
        for alpha in self.alpha:
            first, *others = (share * x for share, x in zip(alpha.view(self.shape), columns, strict=True))
            mixed.append(sum(others, first))
        return mixed


class CrossStitch(SharedNetwork):
    """A backbone for each subtask, linearly mixed after each block (Misra et al. 2016).

    The columns start from random weights, where the paper starts from single-task networks, and the stitches learn at
    the recipe's rate, since Adam needs no larger one.
    """

    own_share: float = Param(0.9, search=(0.5, 0.7, 0.9), ge=0, le=1)
    """Of a subtask's own column, at the start."""

    def build(self) -> None:
        backbones = [self.backbone, *(self.new_backbone() for _ in range(self.subtasks - 1))]
        self.columns = nn.ModuleList(backbones)
        self.levels = list(zip(*(backbone.blocks() for backbone in backbones), strict=True))
        self.stitches, shape = nn.ModuleList(), self.input_shape
        for block, *_ in self.levels:
            shape = output_shape(block, shape)
            self.stitches.append(Stitch(self.subtasks, shape, self.own_share))

    def undecayed(self) -> list[nn.Module]:
        return [self.stitches]

    def features(self, x: Tensor, rows: Mapping[int, slice]) -> list[Tensor]:
        columns = [x] * self.subtasks
        for blocks, stitch in zip(self.levels, self.stitches, strict=True):
            columns = stitch([block(each) for block, each in zip(blocks, columns, strict=True)])
        return [columns[subtask][span] for subtask, span in rows.items()]
