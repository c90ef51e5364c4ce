import torch
from torch import Tensor
from torch.func import vmap

from dabench import Param, with_gradients

from .inner_loop import GradientLearner, Weights


class Reptile(GradientLearner):
    """Moves theta toward the weights that SGD reaches on an episode (Nichol et al. 2018).

    Each inner step takes another example of every class. The mean of theta - phi goes to the recipe's optimiser as a
    gradient, which the paper offers beside its plain step; its experiments use Adam for the inner steps instead.
    """

    inner_lr = 0.1
    inner_steps = 4
    test_steps = 5
    transductive: bool = Param(False)

    @torch.no_grad()
    def adapted(self, examples: Tensor) -> tuple[Weights, Tensor]:
        weights = self.initial_weights()
        for step in range(self.inner_steps):
            weights = self.step(weights, examples[:, step % self.examples])
        return weights, self.support_loss(weights, examples[:, 0])

    def episode_loss(self, x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):  # bf16 is no faster here, and makes training erratic
            reached, losses = vmap(self.adapted, randomness="different")(x)
        start = self.initial_weights()
        return with_gradients(
            losses.mean(), start.values(), (start[name] - reached[name].mean(dim=0) for name in start)
        )
