import math
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from dabench import Param, SharedNetwork


class MMoE(SharedNetwork):
    """Multi-gate mixture of experts (Ma et al. 2018): f_t(x) = sum_i softmax(W_t x)_i expert_i(x).

    Each expert is the recipe's backbone, and a tower is a linear head.
    """

    experts: int = Param(3, search=(2, 3, 4), ge=1, le=64)

    def build(self) -> None:
        self.expert_layers = nn.ModuleList([self.backbone, *(self.new_backbone() for _ in range(self.experts - 1))])
        self.gates = nn.ModuleList(
            nn.Linear(math.prod(self.input_shape), self.experts, bias=False) for _ in range(self.subtasks)
        )

    def features(self, x: Tensor, rows: Mapping[int, slice]) -> list[Tensor]:
        opinions = torch.stack([expert(x) for expert in self.expert_layers], dim=1)
        # Adam moves every weight equally fast, so a gate on many inputs would saturate within a few steps.
        x = x.flatten(1) / math.sqrt(x[0].numel())
        return [
            (self.gates[subtask](x[span]).softmax(dim=1)[:, :, None] * opinions[span]).sum(dim=1)
            for subtask, span in rows.items()
        ]
