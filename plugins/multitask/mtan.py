from collections.abc import Mapping

import torch
from torch import Tensor, nn

from dabench import SharedNetwork, output_shape


def attention(inputs: int, shape: tuple[int, ...]) -> nn.Module:
    """h(g(.)): two 1x1 layers with BatchNorm that end in a mask between 0 and 1."""

    def layer(before: int) -> list[nn.Module]:
        if len(shape) == 1:
            return [nn.Linear(before, shape[0], bias=False), nn.BatchNorm1d(shape[0])]
        return [nn.Conv2d(before, shape[0], 1, bias=False), nn.BatchNorm2d(shape[0])]

    return nn.Sequential(*layer(inputs), nn.ReLU(inplace=True), *layer(shape[0]), nn.Sigmoid())


class MTAN(SharedNetwork):
    """Each subtask attends to the shared features p of each block (Liu et al. 2019).

    a^_j = a_j * p_j, where a_j = h(g([p_j; f(a^_{j-1})])). The paper's mask reads the block's first layer; here a block
    has only one. The extractor f is a second copy of the block, which the subtasks share.
    """

    def build(self) -> None:
        self.blocks = self.backbone.blocks()
        self.extractors = nn.ModuleList(self.new_backbone().blocks()[1:])
        self.masks, shape = nn.ModuleList(), self.input_shape
        for level, block in enumerate(self.blocks):
            shape = output_shape(block, shape)
            inputs = shape[0] * (2 if level else 1)
            self.masks.extend(attention(inputs, shape) for _ in range(self.subtasks))

    def features(self, x: Tensor, rows: Mapping[int, slice]) -> list[Tensor]:
        attended: list[Tensor] = []
        for level, block in enumerate(self.blocks):
            x = block(x)
            seen = shared = [x[span] for span in rows.values()]
            if level:
                carried = self.extractors[level - 1](torch.cat(attended)).chunk(len(rows))
                seen = [torch.cat(pair, dim=1) for pair in zip(shared, carried, strict=True)]
            masks = [self.masks[level * self.subtasks + subtask] for subtask in rows]
            attended = [mask(each) * p for mask, each, p in zip(masks, seen, shared, strict=True)]
        return attended
