import torch
from torch import Tensor, nn

from dabench import LossWeighting


class Uncertainty(LossWeighting):
    """Learns each subtask's noise s = log sigma^2 (Kendall et al. 2018).

    A regression counts as L / (2 sigma^2) + log sigma, and a classification as L / sigma^2 + log sigma.
    """

    def build(self) -> None:
        self.log_variance = nn.Parameter(torch.zeros(len(self.lessons)))

    def total(self, losses: Tensor) -> Tensor:
        factors = losses.new_tensor([1.0 if lesson.classes else 0.5 for lesson in self.lessons])
        return (factors * losses * torch.exp(-self.log_variance) + self.log_variance / 2).sum()
