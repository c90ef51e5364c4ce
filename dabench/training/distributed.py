"""Lightning's DDP on the ranks that the engine has started, and sums over a batch that they share."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _BatchNorm

from dabench.context import Context
from dabench.ranks import team
from dabench.training.lightning import DDPStrategy, LayerSync, LightningEnvironment, rank_zero_only


class _SumOverRanks(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        total = x.clone(memory_format=torch.contiguous_format)
        torch.distributed.all_reduce(total)
        return total

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return _SumOverRanks.apply(gradient)


def mean_over_ranks(x: Tensor) -> Tensor:
    """Turns a mean over this rank's rows into that of the whole batch. Gradients pass through it."""
    return _SumOverRanks.apply(x.float()) / team.size if team.is_sharding else x


def whole_batch(rows: Tensor) -> Tensor:
    """All ranks' rows, in the order that one process would have them. Gradients pass through it."""
    if not team.is_sharding:
        return rows
    shares = [rows if rank == team.rank else torch.zeros_like(rows) for rank in range(team.size)]
    return _SumOverRanks.apply(torch.stack(shares, dim=1).flatten(0, 1))


@contextmanager
def placement(context: Context) -> Iterator[dict[str, Any]]:
    """The Trainer's options for one stage."""
    devices = list(map(torch.device, team.devices if team.size > 1 else [context.device]))
    options = {
        "accelerator": devices[0].type,
        "devices": [device.index or 0 for device in devices] if devices[0].type == "cuda" else len(devices),
    }
    if team.size == 1:
        yield options | {"plugins": [LightningEnvironment()]}  # or Lightning would take a SLURM job for its own
        return
    # An update's loss reaches only some of the layers.
    strategy = DDPStrategy(find_unused_parameters=True, broadcast_buffers=False)
    team.is_sharding = True
    yield options | {"strategy": strategy, "plugins": [_Started(), _SyncBatchNorm()], "use_distributed_sampler": False}
    team.is_sharding, rank_zero_only.rank = False, 0  # type: ignore[attr-defined]
    gc.collect()  # or this stage's DDP would keep its hooks on the weights
    context.seed_global_generators(f"after step {context.steps}")  # the ranks must agree again


class _Started(LightningEnvironment):
    """Lightning's own launcher would run the user's whole command again."""

    @property
    def creates_processes_externally(self) -> bool:
        return True

    def local_rank(self) -> int:
        return team.rank


class _SyncBatchNorm(LayerSync):
    """torch's own runs on GPUs only, and replaces the layers that a method may hold on to."""

    def apply(self, model: nn.Module) -> nn.Module:
        for layer in model.modules():
            if isinstance(layer, _BatchNorm):
                layer.forward = partial(_normalised, layer)  # type: ignore[method-assign]
        return model

    def revert(self, model: nn.Module) -> nn.Module:
        for layer in model.modules():
            if isinstance(layer, _BatchNorm):
                vars(layer).pop("forward", None)
        return model


def _normalised(layer: Any, x: Tensor) -> Tensor:
    if layer.track_running_stats and not layer.training:
        return type(layer).forward(layer, x)
    axes, shape = [0, *range(2, x.ndim)], (-1, *[1] * (x.ndim - 2))
    mean = mean_over_ranks(x.float().mean(axes))
    centred = x.float() - mean.view(shape)
    variance = mean_over_ranks(centred.square().mean(axes))
    if layer.track_running_stats:
        layer.num_batches_tracked += 1
        count = team.size * x.numel() // len(mean)
        momentum = 1 / float(layer.num_batches_tracked) if layer.momentum is None else layer.momentum
        layer.running_mean.lerp_(mean.detach(), momentum)
        layer.running_var.lerp_(variance.detach() * count / (count - 1), momentum)
    output = centred * (variance + layer.eps).rsqrt().view(shape)
    return (output * layer.weight.view(shape) + layer.bias.view(shape) if layer.affine else output).to(x.dtype)
