import torch
from torch import Tensor, nn

from dabench import Param

from .inner_loop import GradientLearner


class MetaSGD(GradientLearner):
    """MAML that also learns a signed rate for every weight: theta - alpha * grad L_support (Li et al. 2017)."""

    test_steps = 1
    transductive: bool = Param(False)

    def build(self) -> None:
        super().build()
        weights = self.initial_weights()
        self.places = {name: place for place, name in enumerate(weights)}
        self.rates = nn.ParameterList(torch.full_like(weight, self.inner_lr) for weight in weights.values())

    def undecayed(self) -> list[nn.Module]:
        return [self.rates]

    def rate(self, name: str) -> Tensor:
        return self.rates[self.places[name]]
