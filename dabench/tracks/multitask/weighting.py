"""The two families of task weighting: by the subtasks' losses, and by their gradients."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from dabench.tracks.multitask.method import Weighting
from dabench.training.distributed import mean_over_ranks
from dabench.training.stage import with_gradients


class LossWeighting(Weighting, nn.Module):
    """Its own parameters, if it has some, are learnt with the network's."""

    @abstractmethod
    def total(self, losses: Tensor) -> Tensor:
        """One loss, from a vector of each subtask's."""

    def combine(self, losses: Sequence[Tensor], weights: Sequence[Tensor]) -> Tensor:
        return self.total(torch.stack(list(losses)))


class GradientWeighting(Weighting, nn.Module):
    """Shared weights move along sum_t c_t g_t. One that only a single subtask uses follows that one's gradient."""

    @abstractmethod
    def coefficients(self, gram: np.ndarray, losses: np.ndarray) -> np.ndarray:
        """The c_t, given gram[s, t] = <g_s, g_t> over the shared weights."""

    def combine(self, losses: Sequence[Tensor], weights: Sequence[Tensor]) -> Tensor:
        values = torch.stack(list(losses)).detach()
        by_subtask = [torch.autograd.grad(loss, weights, retain_graph=True, allow_unused=True) for loss in losses]
        shared, directions = {}, {}
        for weight, gradients in zip(weights, zip(*by_subtask, strict=True), strict=True):
            used = [gradient for gradient in gradients if gradient is not None]
            if len(used) == 1:
                directions[weight] = used[0]
            elif used:
                rows = [torch.zeros_like(weight) if each is None else each for each in gradients]
                shared[weight] = mean_over_ranks(torch.stack([row.flatten() for row in rows]))
        with torch.autocast(values.device.type, enabled=False):
            gram = sum((rows @ rows.T for rows in shared.values()), values.new_zeros(len(values), len(values)))
            if not gram.isfinite().all():
                return gram.sum().requires_grad_()  # so that the run counts as diverged
            factors = values.new_tensor(self.coefficients(gram.cpu().double().numpy(), values.cpu().double().numpy()))
            directions |= {weight: (factors @ rows).view(weight.shape) for weight, rows in shared.items()}
        return with_gradients(values.sum(), directions, directions.values())
