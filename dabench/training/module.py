"""The Lightning base module, and the one place that configures a Trainer."""

import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from dabench.context import Context
from dabench.errors import DivergedError
from dabench.ranks import team
from dabench.training.batches import Batches
from dabench.training.checkpoint import Checkpoint
from dabench.training.distributed import mean_over_ranks, placement
from dabench.training.layers import Backbone
from dabench.training.lightning import LightningModule, Trainer
from dabench.training.recipe import neural_recipe
from dabench.training.replay import Replay, all_replayable
from dabench.training.stage import Stage

# The Trainer's hooks cost a tenth of a small network's step, and reading the loss makes a GPU wait.
# So one `training_step` takes this many optimiser steps.
STEPS_PER_CALL = 25
RISING_FRACTION = 0.15
LOOP_ATTRIBUTES = {"_stage", "_recipe", "_context", "_steps", "_replays", "_stepper", "_optimisers", "_checkpoint"}

LIGHTNING_ATTRIBUTES = {"_hparams", *vars(LightningModule())} - vars(nn.Module()).keys()


class NeuralModule(LightningModule):
    """Trains stages with the recipe's optimiser and schedule."""

    needs: ClassVar[tuple[str, ...]] = ("network",)
    """For the spec of a subclass that no hook registers."""
    progress: Any = 0.0
    """The fraction of the stage that is done: a float, or a tensor where steps are replayed."""
    replayable: ClassVar[bool] = False
    """Promises that a step is tensor operations alone, the same in every step, so that a GPU can replay it."""

    @property
    def supports_ddp(self) -> bool:
        """Promises that each update's loss is a mean over rows, or else is taken over all ranks' rows."""
        return False

    def optimise(self, stage: Stage, context: Context) -> None:
        if team.size > 1 and not self.supports_ddp:
            raise TypeError(f"{type(self).__name__} cannot train on several devices, since it lacks `supports_ddp`")
        self._stage, self._recipe, self._context = stage, neural_recipe(context), context
        self._steps = max(1, round(stage.steps * self._recipe.steps))
        self.automatic_optimization = False
        device = torch.device(context.device)
        self.to(device, memory_format=torch.channels_last)
        torch.manual_seed(context.seed_for("dropout") + team.rank)
        classes = type(self), type(self._recipe), *context.parts.values()
        is_plain = team.size == 1 and all(isinstance(each.x, Tensor) for each in self._all_batches())
        self._replays = device.type == "cuda" and is_plain and all_replayable(*classes)
        with placement(context) as options:
            ignored = LOOP_ATTRIBUTES | LIGHTNING_ATTRIBUTES
            self._checkpoint = Checkpoint([self, stage.updates, *stage.players], ignored, self._steps, context)
            if self._checkpoint.step < self._steps:
                self._fit_stage(options)
            else:
                self._checkpoint.restore()
        del self._checkpoint, self._context, self._stage
        self.to(device)  # Lightning leaves it on the CPU
        context.steps += self._steps

    def _fit_stage(self, options: dict[str, Any]) -> None:
        context, device = self._context, torch.device(self._context.device)
        self._stepper: Callable[[int], Tensor] = self._take_step
        if self._replays:
            torch.cuda.set_device(device)
            self.progress = torch.zeros((), device=device)
            self._stepper = Replay(self._take_step, self._all_batches(), device)
        with warnings.catch_warnings(), _denormals_flushed():
            warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
            warnings.filterwarnings(
                "ignore", "GPU available but not used|This instance was constructed with capturable"
            )
            trainer = Trainer(
                **options,
                precision="bf16-mixed" if context.precision == "bf16" else "32-true",
                benchmark=device.type == "cuda",
                max_epochs=1,  # not max_steps, toward which each optimiser would count
                barebones=True,
            )
            # The rows are on the device already, so a batch is only a step number.
            trainer.fit(self, range(self._checkpoint.step, self._steps, STEPS_PER_CALL))
        del self._stepper, self._optimisers  # they hold memory, as the Trainer and the gradients do
        self.trainer = None
        self.zero_grad()

    def on_train_start(self) -> None:
        self._checkpoint.restore(list(self._optimisers.values()))

    def _all_batches(self) -> list[Batches]:
        return [value for value in vars(self).values() if isinstance(value, Batches)]

    def training_step(self, first: int) -> None:
        for step in range(first, min(first + STEPS_PER_CALL, self._steps)):
            self.progress = _updated(self.progress, step / self._steps)
            lr = self._recipe.lr * one_cycle((step + 0.5) / self._steps)
            for player, fraction in self._stage.players.items():
                for settings in self._optimisers[player].param_groups:
                    settings["lr"] = _updated(settings["lr"], fraction * settings["share"] * lr)
            loss = self._stepper(step)
        if not math.isfinite(value := mean_over_ranks(loss).item()):
            raise DivergedError(f"the loss is {value} by step {step + 1}")
        self._context.log({"loss": value, "lr": lr}, self._context.steps + step + 1)
        self._checkpoint.offer(step + 1, list(self._optimisers.values()))
        self._context.report(step / self._steps)

    def _take_step(self, step: int) -> Tensor:
        """Returns the sum of its losses."""
        total = torch.zeros((), device=self.device)
        for update in self._stage.updates(step):
            if strangers := [type(player).__name__ for player in update.players if player not in self._optimisers]:
                raise ValueError(f"an update names a {strangers[0]} that is not among its stage's players")
            optimisers = [self._optimisers[player] for player in update.players or self._optimisers]
            for optimiser in optimisers:
                optimiser.zero_grad()
            groups = (group["params"] for optimiser in optimisers for group in optimiser.param_groups)
            weights = [weight for group in groups for weight in group if weight.requires_grad]
            # DDP waits for the gradient of every weight that the loss depends on.
            self.manual_backward(update.loss, inputs=None if team.is_sharding else weights)
            for optimiser in optimisers:
                optimiser.step()
            total = total + update.loss.detach()
        return total

    def configure_optimizers(self) -> list[torch.optim.Optimizer]:
        recipe = self._recipe
        self._optimisers: dict[nn.Module, torch.optim.Optimizer] = {
            player: torch.optim.AdamW(
                self._parameter_groups(player),
                lr=torch.tensor(recipe.lr, device=self.device) if self._replays else recipe.lr,
                betas=(recipe.momentum, 0.99),
                weight_decay=recipe.weight_decay,
                fused=True,
                capturable=self._replays,
            )
            for player in self._stage.players
        }
        return list(self._optimisers.values())

    def _parameter_groups(self, player: nn.Module) -> list[dict[str, Any]]:
        exempt = {weight for layers in self._stage.undecayed for weight in layers.parameters()}
        backbones = (layers for layers in player.modules() if isinstance(layers, Backbone))
        shares = {weight: backbone.lr_share for backbone in backbones for weight in backbone.parameters()}
        groups = defaultdict(list)
        for weight in player.parameters():
            groups[weight in exempt, shares.get(weight, 1.0)].append(weight)
        return [
            {"params": weights, "share": share, **({"weight_decay": 0} if is_exempt else {})}
            for (is_exempt, share), weights in groups.items()
        ]


def _updated(holder: float | Tensor, value: float) -> float | Tensor:
    return holder.fill_(value) if isinstance(holder, Tensor) else value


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
