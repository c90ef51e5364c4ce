from torch import Tensor

from dabench import LossWeighting


class Equal(LossWeighting):
    def total(self, losses: Tensor) -> Tensor:
        return losses.sum()
