"""How a method describes its training: stages, and within each step the updates of one or more optimisers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import torch
from torch import Tensor, nn


class Update:
    """One descent step on `loss` for these players, or for all of the stage's if none is named."""

    def __init__(self, loss: Tensor, *players: nn.Module) -> None:
        self.loss, self.players = loss, players


def with_gradients(loss: Tensor, weights: Iterable[Tensor], gradients: Iterable[Tensor]) -> Tensor:
    """The value of `loss`, with these gradients in place of its own."""
    slope = sum((weight * gradient.detach()).sum() for weight, gradient in zip(weights, gradients, strict=True))
    return loss.detach() + (slope - torch.as_tensor(slope).detach())


@dataclass(frozen=True)
class Stage:
    """One cycle of the recipe's schedule."""

    updates: Callable[[int], Iterable[Update]]
    """Gets the step's number. Each update is applied before the next is asked for."""
    players: Mapping[Any, float]
    """Modules, each with its own optimiser at this fraction of the recipe's learning rate."""
    _: KW_ONLY
    steps: float = 1.0
    """As a fraction of the recipe's."""
    undecayed: tuple[nn.Module, ...] = ()
    """Layers within the players that are exempt from weight decay, because zero is no natural value for them."""
    shared_across: tuple[str, ...] = ()
    """Params that neither this stage nor an earlier one depends on. Runs that differ only in them train it once."""
