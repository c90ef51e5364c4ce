"""Pieces that adversarial methods share."""

import math
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

Progress = TypeVar("Progress", float, Tensor)


class _ReverseGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, strength: float | Tensor) -> Tensor:
        ctx.strength = strength
        return x.view_as(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient * -ctx.strength, None


def reverse_gradient(x: Tensor, strength: float | Tensor) -> Tensor:
    """The identity, whose gradient is multiplied by `-strength`."""
    return _ReverseGradient.apply(x, strength)


def warmup(progress: Progress) -> Progress:
    """2 / (1 + exp(-10 p)) - 1, which rises from 0 to 1 over training (Ganin et al. 2016)."""
    return torch.tanh(5 * progress) if isinstance(progress, Tensor) else math.tanh(5 * progress)


def domain_loss(
    critic: nn.Module,
    source: Tensor,
    target: Tensor,
    *,
    reverse: float | Tensor,
    source_weights: Tensor | None = None,
    target_weights: Tensor | None = None,
) -> Tensor:
    """-E_source w log D(f) - E_target w log(1 - D(f)), where D = sigmoid(critic).

    The critic descends it. The features ascend it, with the strength `reverse`. Weights are one a row, with mean 1.
    """
    logits = critic(reverse_gradient(torch.cat([source, target]), reverse)).float()
    on_source, on_target = logits.split([len(source), len(target)])
    return _mean(F.softplus(-on_source), source_weights) + _mean(F.softplus(on_target), target_weights)


def _mean(losses: Tensor, weights: Tensor | None) -> Tensor:
    return (losses if weights is None else losses.flatten() * weights).mean()
