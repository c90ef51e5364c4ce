from torch import Tensor, nn

from dabench import for_each_row

from .inner_loop import GradientLearner


class ANIL(GradientLearner):
    """MAML whose inner steps move the head alone (Raghu et al. 2020).

    The backbone is the same in every episode, so it takes one ordinary pass and keeps its running statistics.
    """

    steps = 1.0

    def adapting_layers(self, head: nn.Module) -> nn.Module:
        return head

    def episode_loss(self, x: Tensor) -> Tensor:
        return super().episode_loss(for_each_row(self.encoder.backbone, x, 3))

    def logits(self, support: Tensor, queries: Tensor) -> Tensor:
        backbone = self.encoder.backbone
        return super().logits(for_each_row(backbone, support, 3), for_each_row(backbone, queries, 2))
