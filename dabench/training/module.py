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
from pytorch_lightning.utilities.types import OptimizerLRScheduler
from torch import Tensor

from dabench.context import Context
from dabench.errors import DivergedError
from dabench.training.recipe import neural_recipe

# Reading the loss makes a GPU wait, so it is read only this often.
CHECK_INTERVAL = 25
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
            # The rows are on the device already, so a batch is only its step number.
            trainer.fit(self, range(self._recipe.steps))
        self.to(device)  # Lightning leaves it on the CPU
        context.steps += self._recipe.steps

    def training_step(self, step: int) -> Tensor:
        self.progress = step / self._recipe.steps
        loss = self.loss(step)
        if step % CHECK_INTERVAL == 0:
            if not loss.isfinite():
                raise DivergedError(f"the loss is {loss.item()} at step {step}")
            self._report(self.progress)
        return loss

    def configure_optimizers(self) -> OptimizerLRScheduler:
        recipe = self._recipe
        optimiser = torch.optim.AdamW(
            self.parameters(),
            recipe.lr,
            (recipe.momentum, 0.99),
            weight_decay=recipe.weight_decay,
            fused=True,
        )
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: one_cycle((step + 0.5) / recipe.steps))
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """Decayed weights and moments reach denormal numbers, which slow a CPU down."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def one_cycle(progress: float) -> float:
    """The share of the peak learning rate: half a cosine up, then half a cosine down.

    Torch's OneCycleLR divides by zero on very short runs.
    """
    rising, falling = progress / RISING_FRACTION, (1 - progress) / (1 - RISING_FRACTION)
    return math.sin(math.pi / 2 * min(rising, falling)) ** 2
