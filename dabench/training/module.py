"""The Lightning base module, and the one place that configures a Trainer."""

import logging
import math
import warnings
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from pytorch_lightning import LightningModule, Trainer
from pytorch_lightning.plugins.environments import LightningEnvironment  # type: ignore[attr-defined]
from torch import Tensor

from dabench.context import Context
from dabench.errors import DivergedError
from dabench.training.recipe import neural_recipe

# The Trainer's hooks cost a tenth of a small network's step, and reading the loss makes a GPU wait.
# So one `training_step` takes this many optimiser steps.
STEPS_PER_CALL = 25
RISING_FRACTION = 0.15

logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)  # its adverts and device banners


class NeuralModule(LightningModule):
    """Optimises `loss(step)` for the recipe's number of steps, with the recipe's optimiser."""

    progress: float = 0.0
    """The fraction of training that is done."""

    @abstractmethod
    def loss(self, step: int) -> Tensor: ...

    def optimise(self, context: Context) -> None:
        self._recipe, self._report = neural_recipe(context), context.report
        self.automatic_optimization = False
        device = torch.device(context.device)
        self.to(memory_format=torch.channels_last)
        torch.manual_seed(context.seed_for("dropout"))
        with warnings.catch_warnings(), _denormals_flushed():
            warnings.filterwarnings("ignore", module="pytorch_lightning")
            warnings.filterwarnings("ignore", "GPU available but not used")
            trainer = Trainer(
                accelerator=device.type,
                devices=[device.index or 0] if device.type == "cuda" else 1,
                precision="bf16-mixed" if context.precision == "bf16" else "32-true",
                benchmark=device.type == "cuda",
                max_epochs=1,  # not max_steps, toward which each optimiser would count
                barebones=True,
                plugins=[LightningEnvironment()],  # or Lightning would take a SLURM job for its own
            )
            # The rows are on the device already, so a batch is only a step number.
            trainer.fit(self, range(0, self._recipe.steps, STEPS_PER_CALL))
        self.to(device)  # Lightning leaves it on the CPU
        context.steps += self._recipe.steps

    def training_step(self, first: int) -> None:
        (optimiser,) = self.trainer.optimizers
        for step in range(first, min(first + STEPS_PER_CALL, self._recipe.steps)):
            self.progress = step / self._recipe.steps
            optimiser.param_groups[0]["lr"] = self._recipe.lr * one_cycle((step + 0.5) / self._recipe.steps)
            optimiser.zero_grad()
            loss = self.loss(step)
            self.manual_backward(loss)
            optimiser.step()
        if not loss.isfinite():
            raise DivergedError(f"the loss is {loss.item()} by step {step + 1}")
        self._report(self.progress)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        recipe = self._recipe
        betas = recipe.momentum, 0.99
        return torch.optim.AdamW(self.parameters(), recipe.lr, betas, weight_decay=recipe.weight_decay, fused=True)


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """Decayed weights and moments reach denormal numbers, which slow a CPU down."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def one_cycle(progress: float) -> float:
    """The share of the peak learning rate: half a cosine up, then half a cosine down."""
    rising, falling = progress / RISING_FRACTION, (1 - progress) / (1 - RISING_FRACTION)
    return math.sin(math.pi / 2 * min(rising, falling)) ** 2
