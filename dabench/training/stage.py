"""How a method describes its training: stages, and within each step the updates of one or more optimisers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from torch import Tensor, nn


class Update:
    """One descent step on `loss` for these players, or for all of the stage's if none is named."""

    def __init__(self, loss: Tensor, *players: nn.Module) -> None:
        self.loss, self.players = loss, players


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
    shared_across: tuple[str, ...] = ()
    """Params that neither this stage nor an earlier one depends on. Runs that differ only in them train it once."""
