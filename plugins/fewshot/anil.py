import torch
from torch import Tensor, nn

from .episode_norm import statistics_of_first
from .inner_loop import GradientLearner


class ANIL(GradientLearner):
    """MAML whose inner steps move the head alone, so an episode passes the backbone once (Raghu et al. 2020).

    BatchNorm takes the support's statistics, where the paper's is transductive.
    """

    steps = 1.0

    def adapting_layers(self, head: nn.Module) -> nn.Module:
        return head

    def solve(self, steps: int, support: Tensor, queries: Tensor) -> Tensor:
        with statistics_of_first(len(support), self.norms):
            features = self.encoder.backbone(torch.cat([support, queries]))
        return super().solve(steps, features[: len(support)], features[len(support) :])
