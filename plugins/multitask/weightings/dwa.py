from collections import deque

import torch
from torch import Tensor

from dabench import LossWeighting, Param


class DWA(LossWeighting):
    """Dynamic weight average (Liu et al. 2019): lambda = K softmax(L(t - 1) / L(t - 2) / T).

    L(t) is the mean over a window of steps and not over an epoch, because a recipe has only a few epochs.
    """

    temperature: float = Param(2.0, gt=0)
    window: int = Param(50, ge=1)

    def build(self) -> None:
        self.current: list[Tensor] = []
        self.means: deque[Tensor] = deque(maxlen=2)

    def total(self, losses: Tensor) -> Tensor:
        rates = self.means[1] / self.means[0].clamp_min(1e-12) if len(self.means) == 2 else torch.ones_like(losses)
        self.current.append(losses.detach())
        if len(self.current) == self.window:
            self.means.append(torch.stack(self.current).mean(dim=0))
            self.current.clear()
        return (len(losses) * (rates / self.temperature).softmax(dim=0) * losses).sum()
